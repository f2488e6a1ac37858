"""Fails if the layout of shared memory has changed and its version has not.

Usage: layout.py PROBE [--record]
"""
import difflib
import hashlib
import re
import subprocess
import sys
from pathlib import Path

from elftools.elf.elffile import ELFFile

RECORD = Path(__file__).with_name("layout.txt")
SCHEMAS = [Path(__file__).parents[2] / "schema" / name for name in ("control.fbs", "keys.fbs")]


def value_of(entry, attribute, default=None):
    found = entry.attributes.get("DW_AT_" + attribute)
    return found.value if found else default


def name_of(entry):
    return value_of(entry, "name", b"").decode()


def type_of(entry):
    return entry.get_DIE_from_attribute("DW_AT_type")


def describe(kind, path, offset):
    """Yields a line for each number in a value. The first item of an array stands for all."""
    if kind.tag in ("DW_TAG_typedef", "DW_TAG_const_type", "DW_TAG_volatile_type"):
        yield from describe(type_of(kind), path, offset)
    elif kind.tag == "DW_TAG_array_type":
        lengths = "".join(f"[{value_of(axis, 'upper_bound') + 1}]" for axis in kind.iter_children())
        yield from describe(type_of(kind), path + lengths, offset)
    elif kind.tag == "DW_TAG_enumeration_type":
        names = " ".join(f"{name_of(item)}={value_of(item, 'const_value')}" for item in kind.iter_children())
        yield f"{path} at {offset}: enum of {value_of(kind, 'byte_size')} {names}".rstrip()
    elif kind.tag == "DW_TAG_base_type":
        yield f"{path} at {offset}: {name_of(kind)}"
    else:
        for field in kind.iter_children():
            start = value_of(field, "data_member_location")
            if start is None:
                continue
            # The standard library's own names differ between its releases.
            name = "" if name_of(field)[:1] in ("", "_") else "." + name_of(field)
            yield from describe(type_of(field), path + name, offset + start)


def size_of(kind):
    return value_of(kind, "byte_size") or size_of(type_of(kind))


def find_root(probe):
    for unit in ELFFile(probe).get_dwarf_info().iter_CUs():
        for scope in unit.get_top_DIE().iter_children():
            if name_of(scope) == "ringside":
                return next(entry for entry in scope.iter_children() if name_of(entry) == "SharedMemory")


def read_layout(probe):
    lines = ["version " + subprocess.check_output([probe], text=True).strip()]
    with open(probe, "rb") as file:
        for part in find_root(file).iter_children():
            if part.tag == "DW_TAG_member":
                lines.append(f"{name_of(part)}: {size_of(type_of(part))} bytes")
                lines += describe(type_of(part), name_of(part), 0)
    for schema in SCHEMAS:
        words = " ".join(re.sub(r"//.*", "", schema.read_text()).split())
        lines.append(f"{schema.name}: {hashlib.sha256(words.encode()).hexdigest()}")
    return lines


def main(probe, *flags):
    layout, recorded = read_layout(probe), RECORD.read_text().splitlines()
    if layout == recorded:
        return None
    if layout[:1] != recorded[:1] and "--record" in flags:
        RECORD.write_text("\n".join(layout) + "\n")
        return None
    changes = "\n".join(difflib.unified_diff(recorded, layout, "recorded", "built", lineterm="", n=0))
    return (f"{changes}\nThe layout of shared memory has changed. Raise layout_version in src/shm/segment.h, "
            f"build, and run: {sys.executable} {__file__} {probe} --record")


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
