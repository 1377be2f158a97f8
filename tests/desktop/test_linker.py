"""Linking and name shortening keep a program's behaviour, and reduce its modules."""

import subprocess
import sys
from textwrap import dedent

import pytest

from minesweeper_desktop.deploy import DeployError
from minesweeper_desktop.deploy.linker import link_modules
from minesweeper_desktop.deploy.name_shortener import shorten_names

ENTRY = b"from app.main import run\nrun()\n"
SOURCES = {
    "app/__init__.py": "",
    "app/limits.py": "LOW = 2\nHIGH = LOW << 3\nNAME = 'limits'",
    "app/base.py": """
        from . import limits
        TYPE_CHECKING = False
        if TYPE_CHECKING:
            from .types_only import Missing
        class Base:
            def __init__(self, first: "Missing", second: int = limits.HIGH) -> None:
                self._inherited = first + second
            def get_total(self):
                return self._inherited
    """,
    "app/types_only.py": "Missing = int",
    "app/helper.py": "def _double(item): return 2 * item\ndef scale(item): return _double(item)",
    "app/lazy.py": """
        from .base import Base
        from .helper import scale
        from .limits import LOW, NAME
        class Derived(Base):
            def describe(self, factor):
                self._a_local = [scale(factor) * item for item in range(LOW)]
                return NAME, self._a_local, self.get_total()
    """,
    "app/main.py": """
        import sys
        from .base import Base
        def run():
            print(Base(1).get_total(), "app.lazy" in sys.modules)
            from .lazy import Derived
            print(Derived(1, second=5).describe(3))
    """,
}
SOURCES = {path: dedent(source).encode() for path, source in SOURCES.items()}


def run_program(directory, sources, entry=ENTRY):
    for path, source in (sources | {"entry.py": entry}).items():
        (directory / path).parent.mkdir(parents=True, exist_ok=True)
        (directory / path).write_bytes(source)
    return subprocess.check_output([sys.executable, directory / "entry.py"], text=True)


def test_the_linked_program_behaves_as_the_source_does(tmp_path):
    chunks = shorten_names(link_modules(SOURCES, ENTRY), [ENTRY]).chunks
    expected = "17 False\n('limits', [0, 6], 6)\n"
    assert run_program(tmp_path / "source", SOURCES) == expected
    assert run_program(tmp_path / "linked", chunks) == expected


def test_only_roots_remain_without_constants_or_long_private_names():
    chunks = shorten_names(link_modules(SOURCES, ENTRY), [ENTRY, b"pixels._double()"]).chunks
    assert chunks.keys() == {"app/__init__.py", "app/main.py", "app/a0.py"}
    assert b"def _double(p0)" in chunks["app/a0.py"]
    text = b"".join(chunks.values())
    assert [name for name in (b"HIGH", b"LOW", b"_inherited", b"Missing") if name in text] == []


@pytest.mark.parametrize("name", ["run", "print"])
def test_a_name_collision_within_a_chunk_is_refused(name):
    sources = SOURCES | {"app/base.py": SOURCES["app/base.py"] + f"def {name}(): pass".encode()}
    with pytest.raises(DeployError, match=f"{name} of app.* collides"):
        link_modules(sources, ENTRY)


def test_a_function_can_import_a_constant(tmp_path):
    main = b"def run():\n    from .limits import HIGH\n    print(HIGH)\n"
    chunks = link_modules(SOURCES | {"app/main.py": main}, ENTRY)
    assert run_program(tmp_path, chunks) == "16\n"


def test_a_keyword_that_only_the_entry_point_uses_is_kept():
    entry = b"from app.helper import scale\nscale(item=1)\n"
    assert (
        b"def scale(item)"
        in shorten_names(link_modules(SOURCES, entry), [entry]).chunks["app/helper.py"]
    )


def test_a_declared_attribute_that_is_set_from_outside_keeps_a_name_of_its_own(capsys):
    source = b"""
class Target:
    label_list: list
    def get_size(self):
        return 7
class Other:
    def __init__(self):
        self.label_list = []
def run():
    target = Target()
    target.label_list = [1]
    print(target.get_size(), target.label_list)
"""
    entry = b"from app.main import run\nrun()\n"
    sources = {"app/__init__.py": b"", "app/main.py": source}
    chunks = shorten_names(link_modules(sources, entry), [entry]).chunks
    namespace = {}
    exec(chunks["app/main.py"], namespace)
    namespace["run"]()
    assert capsys.readouterr().out == "7 [1]\n"


def test_start_up_loads_one_chunk_and_no_chunk_is_in_a_subpackage(tmp_path):
    sources = {
        "app/__init__.py": b"",
        "app/main.py": b"def run():\n    from .ui.menu import show\n    return show()",
        "app/ui/__init__.py": b"",
        "app/ui/frame.py": b"def draw(): return len('frame')",
        "app/ui/menu.py": b"from .frame import draw\ndef show(): return draw() + 1",
    }
    entry = b"from app.main import run\nfrom app.ui.frame import draw\nprint(draw(), run())"
    chunks = link_modules(sources, entry)
    assert chunks.keys() == {"app/__init__.py", "app/main.py", "app/ui_menu.py"}
    assert run_program(tmp_path, chunks, entry) == "5 6\n"


@pytest.mark.parametrize(("copied_names", "copy_count"), [((), 1), (["app.helper"], 2)])
def test_lazy_chunks_share_a_module_unless_it_is_copied(tmp_path, copied_names, copy_count):
    main = b"def run():\n    from .other import triple\n    from .lazy import Derived\n"
    sources = SOURCES | {
        "app/main.py": main + b"    print(triple(2), Derived(1).describe(1)[1])",
        "app/other.py": b"from .helper import scale\ndef triple(item): return scale(item) + item",
    }
    chunks = link_modules(sources, ENTRY, copied_names)
    assert b"".join(chunks.values()).count(b"def scale") == copy_count
    assert run_program(tmp_path, chunks) == "6 [0, 2]\n"
