import ml_dtypes
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from safetensors.numpy import save_file

from referee import ClaimError
from referee.cli.arrays import read_table

W = np.array([[0.5, -0.25], [2, 0.125]])


def read_array(path, key=None):
    table = read_table(path, key, decimal_comma=False, has_columns=True)
    return table.numbers(table.filled, range(table.cells.shape[1]))


def read_text(folder, text, encoding="utf-8"):
    (folder / "w.csv").write_bytes(text.encode(encoding))
    return read_array(folder / "w.csv")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "0.5,-0.25\r\n2,0.125\r\n",
        "# weights\n5.0e-01 -2.5e-01\n\n2 1.25D-01 # last\n",
        "% MATLAB\n   5.0000000e-01\t  -2.5000000e-01\t\n   2.0000000e+00\t   1.2500000e-01\t\n",
        "sep=;\n0,5;-0,25\n2;0,125\n;\n",
        'Weights,\n"a","b"\n"0.5","\N{MINUS SIGN}0.25"\n"2","0.125"\n',
        ",0,1\n0,0.5,-0.25\n1,2,0.125\n",
        ",h1,h2\nh1,0.5,-0.25\nh2,2,0.125\n",
        ",0.5,-0.25,\n,2,0.125,\n",
    ],
)
def test_text_as_programs_save_it(tmp_path, text, encoding):
    assert_array_equal(read_text(tmp_path, text, encoding), W, strict=True)


def test_vectors_and_complex_numbers(tmp_path):
    assert_array_equal(read_text(tmp_path, "tap\n1\n2\n"), [[1.0], [2.0]], strict=True)
    assert_array_equal(read_text(tmp_path, "1+2i, 0 - 1i, 3"), [[1 + 2j, -1j, 3]], strict=True)
    np.savetxt(tmp_path / "z.txt", W * (1 - 1j))
    assert_array_equal(read_array(tmp_path / "z.txt"), W * (1 - 1j))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no numbers"),
        ("a,b\n", "no numbers"),
        ("1,2\n3\n4,5\n", "line 2 has 1 values"),
        ("1,,2\n3,4,5\n", "line 1: a cell is empty"),
        ("#DIV/0!\n1\n", "line 1: `#DIV/0!` is not a finite number"),
        ("n/a\n1\n", "line 1: `n/a` is not a finite number"),
        (",1,2\n3,4,5\n6,7,8\n", "line 1: a cell is empty"),
        ("1,(2)\n3,4\n", r"`\(2\)` is not"),
        ("0,5 0,25\n2 0,125\n", "--decimal-comma"),
        ("1 2\nnan 4\n", "line 2: `nan` is not a finite number"),
        ("1,234;5\n6;7\n", "ambiguous"),
        ("MATLAB 5.0\0\0", "not text"),
    ],
)
def test_faulty_text_names_its_cause(tmp_path, text, message):
    with pytest.raises(ClaimError, match=message):
        read_text(tmp_path, text)


def test_binary_formats_and_their_keys(tmp_path):
    np.save(tmp_path / "w.npy", W.astype(">f2"))
    np.savez(tmp_path / "one.npz", W)
    np.savez_compressed(tmp_path / "two.npz", weight=W, bias=W[0])
    save_file({"weight": W.astype(ml_dtypes.bfloat16), "bias": W[0]}, tmp_path / "two.safetensors")
    for name in ("w.npy", "one.npz"):
        assert_array_equal(read_array(tmp_path / name), W, strict=True)
    for name in ("two.npz", "two.safetensors"):
        assert_array_equal(read_array(tmp_path / name, "weight"), W, strict=True)
        with pytest.raises(ClaimError, match=r"(?s)several arrays.*weight  \(2, 2\)"):
            read_array(tmp_path / name)
        with pytest.raises(ClaimError, match="Did you mean `weight`"):
            read_array(tmp_path / name, "weigth")


def test_unusable_files(tmp_path):
    np.save(tmp_path / "objects.npy", np.array([{}]), allow_pickle=True)
    np.save(tmp_path / "words.npy", ["1"])
    np.save(tmp_path / "none.npy", np.zeros((0, 3)))
    (tmp_path / "cut.npz").write_bytes(b"PK\x03\x04")
    (tmp_path / "cut.safetensors").write_bytes(b"123")
    np.save(tmp_path / "nan.npy", [[1, 2], [np.nan, 4]])
    causes = {
        "nan.npy": r"entry \(2, 1\) is nan",
        "objects.npy": "never loaded",
        "words.npy": "not numbers",
        "none.npy": "empty",
        "cut.npz": "damaged",
        "cut.safetensors": "cannot be read",
        "model.pt": "format is not read",
        "missing.csv": "No such file",
    }
    for name, cause in causes.items():
        with pytest.raises(ClaimError, match=cause):
            read_array(tmp_path / name)
