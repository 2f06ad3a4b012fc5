// The posterior of irt_2pl.stan in coordinates that suit the sampler, with three extensions:
// counts known only within bounds, several ordered targets (the graded model), and one
// discrimination shared by all functions (1PL). docs/irt.md derives it.
//
// The likelihood is blind to a shift of b and theta, and to a stretch of them that a undoes.
// So it is written in working coordinates, whose shift and stretch are pinned. The real shift is
// integrated out of the prior and drawn afterwards; the real stretch is the parameter log_stretch.
// The pilot values only choose coordinates. Any values give the same posterior.
data {
  int<lower=1> P;  // algorithms
  int<lower=1> I;  // functions
  int<lower=1> K;  // targets; a row below is one target of one function, functions varying fastest
  int<lower=1> S;  // discriminations: I, or 1
  array[I] int<lower=1, upper=S> slope_of;
  real<lower=0> discrimination_scale;
  real<lower=0> location_scale;
  real<lower=0, upper=1> stretchy;  // 1, or 0 to leave the stretch in the working coordinates

  matrix[I * K, P] passed;  // runs whose best target is this one (0 in a censored cell)
  matrix[I * K, P] tried;   // runs whose best target is this one or the one before
  vector[I * (K - 1)] stopped;  // row sums of passed, for all targets but the last

  int<lower=0> C;  // censored cells
  int<lower=1> W;  // most counts that a censored cell allows
  array[C] int<lower=1, upper=I> censored_function;
  array[C] int<lower=1, upper=P> censored_algorithm;
  // A wide range stands between padding at 0 and at its runs, and its coefficients are not reduced.
  matrix[C, W] allowed;   // the counts
  matrix[C, W] log_ways;  // their log binomial coefficients, less the largest; hugely negative as padding

  vector[P] pilot_ability;
  vector<lower=0>[P] ability_precision;
  vector[S] pilot_log_slope;
  vector<lower=0>[S] log_slope_precision;
  vector[I] pivot;        // the ability at which a function's data sit
  vector[I] pilot_logit;  // the logit there
  vector<lower=0>[I] logit_precision;
  matrix[I, K] target_weight;  // each row sums to 1
}
transformed data {
  int N = P + I * K;
  real prior_precision = K / square(location_scale);
  vector[P] ability_sd = inv_sqrt(ability_precision);
  vector[S] log_slope_sd = inv_sqrt(log_slope_precision);
  vector[P] shift_pin = sqrt(ability_precision / sum(ability_precision));
  vector[S] stretch_pin = sqrt(log_slope_precision / sum(log_slope_precision));
  vector[I * K] passed_total = passed * rep_vector(1, P);
  vector[I * K * P] tried_flat = to_vector(tried);
  vector[C] fewest = col(allowed, 1);
  vector[C] most = col(allowed, W);
  row_vector[P] ones = rep_row_vector(1, P);
  array[I * K] int function_of;
  matrix[K - 1, K] accumulate = rep_matrix(0, K - 1, K);
  for (k in 1:K) {
    for (i in 1:I) function_of[(k - 1) * I + i] = i;
    for (j in 1:(k - 1)) accumulate[j, k] = 1;
  }
}
parameters {
  vector[P] raw_ability;
  vector[S] raw_slope;
  vector[I] raw_difficulty;
  matrix[I, K - 1] log_gap;
  real raw_stretch;
}
model {
  real log_stretch = stretchy * raw_stretch / sqrt(2.0 * (N + S));
  vector[P] z = pilot_ability + ability_sd .* raw_ability;
  vector[S] log_slope = pilot_log_slope + log_slope_sd .* raw_slope;
  vector[S] slopes = exp(log_slope);
  vector[I] slope = slopes[slope_of];
  vector[I] pull = slope .* logit_precision;
  vector[I] sd_b = inv_sqrt(slope .* pull + prior_precision);
  vector[I] centre = sd_b .* (sd_b .* pull .* (slope .* pivot - pilot_logit) + raw_difficulty);
  vector[I * K] w;
  vector[I * K] row_slope;
  if (K == 1) {
    w = centre;
    row_slope = slope;
  } else {
    matrix[I, K - 1] gap = diag_pre_multiply(sd_b .* sqrt(logit_precision), exp(log_gap));
    matrix[I, K] steps = gap * accumulate;
    w = to_vector(steps + rep_matrix(centre - rows_dot_product(steps, target_weight), K));
    row_slope = slope[function_of];
    target += dot_product(stopped, log1m_exp(-to_vector(diag_pre_multiply(slope, gap)))) + sum(log_gap);
  }
  vector[I * K] intercept = -row_slope .* w;

  // Likelihood: the sum of passed * logit - tried * log(1 + exp(logit)).
  target += dot_product(row_slope, passed * z) + dot_product(passed_total, intercept);
  target += -dot_product(tried_flat, to_vector(log1p_exp(row_slope * z' + intercept * ones)));
  if (C > 0) {
    vector[C] logit_c = slope[censored_function] .* z[censored_algorithm] + intercept[censored_function];
    // A log-sum-exp of each row. A loop here would make stanc give up its faster memory layout everywhere.
    vector[C] top = fewest .* logit_c + (most - fewest) .* log1p_exp(logit_c);
    matrix[C, W] terms = log_ways + diag_pre_multiply(logit_c, allowed) - top * rep_row_vector(1, W);
    target += sum(top) + sum(log(exp(terms) * rep_vector(1, W)));
  }

  // Priors, with the shift integrated out.
  real spread = dot_self(z) + dot_self(w) - square(sum(z) + sum(w)) / N;
  target += -0.5 * spread * exp(-2 * log_stretch) / square(location_scale);
  target += -0.5 * dot_self(slopes) * exp(2 * log_stretch) / square(discrimination_scale);

  // The Jacobian, and the two pins.
  target += sum(log_slope) + K * sum(log(sd_b)) + (S - N + 1) * log_stretch;
  target += -0.5 * square(dot_product(shift_pin, raw_ability));
  target += -0.5 * square(stretchy * dot_product(stretch_pin, raw_slope) + (1 - stretchy) * raw_stretch);
}
