"""Run `python -m hardware.drawings`. It needs WireViz, Graphviz and OpenSCAD, and a screen or `xvfb-run`."""

from hardware.drawings import model, wiring
from hardware.drawings.sheets import sheets

PICTURES = {
    "table.png": ["--imgsize=1100,1000", "--camera=-60,0,200,58,0,35,2300"],
    "head-above.png": ["--imgsize=700,500", "--camera=-25,0,560,62,0,55,400", "-D", 'part="head"'],
    "head-below.png": ["--imgsize=700,500", "--camera=-15,0,545,118,0,40,330", "-D", 'part="head"'],
}


def main() -> None:
    drawings = sheets() | {name: wiring.draw(harness()) for name, harness in wiring.HARNESSES.items()}
    for name, svg in drawings.items():
        (model.FOLDER / name).write_text(svg, encoding="utf-8")
    readme = model.FOLDER / "README.md"
    readme.write_text(wiring.PIN_TABLE.sub(wiring.pin_table(), readme.read_text(encoding="utf-8")), encoding="utf-8")
    for name, view in PICTURES.items():
        model.openscad("table.scad", model.FOLDER / name, "--colorscheme=Tomorrow", *view)
    for part in model.MOUNTS:
        model.export_mount(part, model.FOLDER / f"{part}-mount.stl")


main()
