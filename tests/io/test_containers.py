"""Folders and archives."""

import bz2
import gzip
import io
import lzma
import shutil
import tarfile
import zipfile

import pytest

from benchlens import DataWarning, InputError, read
from benchlens.io import containers
from benchlens.io.sources import Source

LOG = {
    "a.info": b"funcId = 1, DIM = 2, algId = 'A'\ndata/a.dat, 1:20|2.0\n",
    "data/a.dat": b"%\n1 9 9\n20 2 2\n",
    "data/a.tdat": b"%\n20 2 2\n",
}


def write_zip(path, members):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def write_tar(path, members, links=()):
    with tarfile.open(path, "w:gz") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            member.mode = 0  # the archive's permissions must not apply
            archive.addfile(member, io.BytesIO(content))
        for name in links:
            link = tarfile.TarInfo(name)
            link.type = tarfile.SYMTYPE
            link.linkname = "a.info"
            archive.addfile(link)
    return path


both_kinds = pytest.mark.parametrize("write", [write_zip, write_tar])


@both_kinds
@pytest.mark.parametrize("name", ["../escaped.csv", "logs/../../escaped.csv", "..\\escaped.csv"])
def test_a_member_that_points_outside_is_refused(tmp_path, write, name):
    with pytest.raises(InputError, match=r"the member .*escaped\.csv points outside"):
        read(write(tmp_path / "odd", LOG | {name: b""}))


@both_kinds
@pytest.mark.parametrize(("top", "slash"), [("logs\\", "\\"), ("/logs/", "/"), ("./", "/")])
def test_members_from_windows_or_with_a_root_keep_their_folders(tmp_path, write, top, slash):
    members = {top + name.replace("/", slash): content for name, content in LOG.items()}
    assert read(write(tmp_path / "packed", members)).table.best.tolist() == [2]


def test_a_link_is_named_and_not_read(tmp_path):
    with pytest.warns(DataWarning, match=r"b\.info is a link"):
        runs = read(write_tar(tmp_path / "logs.tgz", LOG, links=["b.info"]))
    assert len(runs) == 1
    assert [note.code for note in runs.notes] == ["link-not-read"]


@both_kinds
@pytest.mark.parametrize(
    ("limit", "value"),
    [("MAX_BYTES", 60), ("MAX_FILE_BYTES", 40), ("MAX_MEMBERS", 2), ("MAX_FOLDER_DEPTH", 1)],
)
def test_an_archive_beyond_a_limit_is_refused(tmp_path, monkeypatch, write, limit, value):
    monkeypatch.setattr(containers, limit, value)
    with pytest.raises(InputError, match="than the limit"):
        read(write(tmp_path / "packed", LOG))


def test_archives_can_be_nested_up_to_the_limit(tmp_path):
    path = write_zip(tmp_path / "nested.zip", LOG)
    for _ in range(containers.MAX_ARCHIVE_DEPTH - 1):
        write_zip(path, {"inner.zip": path.read_bytes()})
    assert len(read(path)) == 1
    write_zip(path, {"inner.zip": path.read_bytes()})
    with pytest.raises(InputError, match="nested deeper than the limit"):
        read(path)


@pytest.mark.parametrize("kind", ["zip", "gztar"])
def test_a_cut_archive_is_named(coco_logs, tmp_path, kind):
    path = tmp_path / shutil.make_archive(tmp_path / "cut", kind, coco_logs[0])
    path.write_bytes(path.read_bytes()[:-200])
    with pytest.raises(InputError, match=r"cut\..*truncated"):
        read(path)


TABLE = b"algorithm,function,value\nA,f1,0.5\nA,f1,2.5\n"
each_compression = pytest.mark.parametrize(
    ("ending", "compress"), [("gz", gzip.compress), ("bz2", bz2.compress), ("xz", lzma.compress)]
)


@pytest.fixture
def unpack(tmp_path_factory):
    """List a source's files, and return them with the codes of the notes."""

    def files(path, **options):
        notes = []
        unpacker = containers.Unpacker(tmp_path_factory.mktemp("scratch"), notes, **options)
        return list(unpacker.files(Source.given(path))), [note.code for note in notes]

    return files


@each_compression
def test_a_compressed_table_is_read_named_or_in_a_folder(tmp_path, unpack, ending, compress):
    path = tmp_path / f"results.csv.{ending}"
    path.write_bytes(compress(TABLE))
    assert sorted(read(path).table.best) == [0.5, 2.5]
    assert sorted(read(tmp_path).table.best) == [0.5, 2.5]
    [file], _ = unpack(tmp_path)
    assert (file.path.name, file.shown) == ("results.csv", str(path))


@each_compression
@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_FILE_BYTES"])
def test_a_compressed_file_keeps_to_the_limits(tmp_path, monkeypatch, ending, compress, limit):
    monkeypatch.setattr(containers, limit, len(TABLE) - 1)
    (tmp_path / f"results.csv.{ending}").write_bytes(compress(TABLE))
    with pytest.raises(InputError, match="than the limit"):
        read(tmp_path)


@each_compression
def test_a_cut_compressed_file_is_named(tmp_path, ending, compress):
    (tmp_path / f"results.csv.{ending}").write_bytes(compress(TABLE)[:-6])
    with pytest.raises(InputError, match=rf"results\.csv\.{ending}.*truncated"):
        read(tmp_path)


def test_console_output_beside_results_stops_nothing(tmp_path):
    (tmp_path / "results.csv").write_bytes(TABLE)
    packed = gzip.compress(b"job 1 started\n")
    (tmp_path / "slurm-1.out.gz").write_bytes(packed)
    assert len(read(tmp_path)) == 2
    (tmp_path / "slurm-2.out.gz").write_bytes(packed[:-6])
    with pytest.warns(DataWarning, match=r"slurm-2\.out\.gz"):
        assert len(read(tmp_path)) == 2


def test_a_compressed_copy_beside_its_original_is_read_once(tmp_path, unpack):
    (tmp_path / "results.csv").write_bytes(TABLE)
    (tmp_path / "results.csv.gz").write_bytes(gzip.compress(TABLE))
    assert len(unpack(tmp_path)[0]) == 1
    assert len(unpack(tmp_path / "results.csv.gz")[0]) == 1
    (tmp_path / "results.csv.gz").write_bytes(gzip.compress(TABLE.replace(b"A", b"B")))
    assert len(unpack(tmp_path)[0]) == 2


def test_a_compressed_archive_is_unpacked_in_turn(tmp_path):
    packed = write_zip(tmp_path / "logs.zip", LOG).read_bytes()
    (tmp_path / "again.zip.gz").write_bytes(gzip.compress(packed))
    assert read(tmp_path / "again.zip.gz").table.best.tolist() == [2]


@pytest.mark.parametrize(
    ("name", "content"),
    [("b.zip", b"PK\x03\x04 and no more"), ("b.tgz", gzip.compress(b"no tar"))],
    ids=["zip", "tgz"],
)
def test_a_damaged_archive_among_results_can_be_passed_over(tmp_path, unpack, name, content):
    outer = write_zip(tmp_path / "all.zip", {"a.csv": TABLE, name: content})
    with pytest.raises(InputError, match=rf"all\.zip/{name}: .*damaged.*--skip-damaged"):
        unpack(outer)
    files, codes = unpack(outer, skip_damaged=True)
    assert ([file.shown for file in files], codes) == ([f"{outer}/a.csv"], ["damaged-file"])
