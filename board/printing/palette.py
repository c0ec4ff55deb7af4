"""The fonts and colours of a PDF."""

REGULAR, BOLD, ITALIC = (f"SourceSerif4-{face}" for face in ("Regular", "Semibold", "It"))
INK = "#2a2420"
MUTED = "#6a5f55"
LINE = "#ddd3c3"
ACCENT = "#a5522f"
PAPER = "#faf7f2"
COLOURS = {
    "green": "#3c7341",
    "yellow": "#8a6410",
    "red": "#b0352b",
    "grey": "#736b63",
    "terracotta": "#c4785c",
    "gold": "#d4a84b",
    "moss": "#4a6741",
    "slate": "#6b7b8c",
    "umber": "#4a3d2e",
    "teal": "#2f6f6a",
    "plum": "#7d4a6b",
    "indigo": "#4f5490",
    "ocean": "#2f6591",
    "rose": "#c9a9a6",
}
