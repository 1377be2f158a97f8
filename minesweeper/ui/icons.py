"""The menu's icons, as sprites (see `framebuffer`)."""

HINT = "..yyyy.. .y....y. .y....y. .y....y. ..y..y.. ..yyyy.. ..cccc.. ...cc..."
WHY = "..yyy.. .yy.yy. ....yy. ...yy.. ...y... ...y... ....... ...y..."
NO = "r......r .r....r. ..r..r.. ...rr... ...rr... ..r..r.. .r....r. r......r"
YES = "........ .......g ......gg .....gg. g...gg.. gg.gg... .ggg.... ..g....."

NEW_GAME = "........ ...gg... ...gg... .gggggg. .gggggg. ...gg... ...gg... ........"
RETRY = "..gggg.g .g....gg g....ggg g....... g....... g......g .g....g. ..gggg.."
PUZZLE = "..y..y.. ..y..y.. yyyyyyyy ..y..y.. ..y..y.. yyyyyyyy ..y..y.. ..y..y.."
CUSTOM = "....bbbb ......bb .....b.b ....b..b g..g.... g.g..... gg...... gggg...."

BEST_TIMES = ".yyyyyy. yyyyyyyy y.yyyy.y .yyyyyy. ..yyyy.. ...yy... ...yy... ..wwww.."
STATISTICS = "...gg... ...gg... ...gg.yy ...gg.yy bb.gg.yy bb.gg.yy bb.gg.yy cccccccc"
REPLAY = "gg..... gggg... gggggg. ggggggg gggggg. gggg... gg....."
RESET = "...rr... rrrrrrrr ........ .rrrrrr. .r.rr.r. .r.rr.r. .r.rr.r. .rrrrrr."

# The column of the number n is n pixels high.
COLOR_KEY = ".......8 ......78 .....678 ....5678 ...m5678 ..ym5678 .gym5678 bgym5678"
TUTORIAL = "..www.. .ww.ww. ....ww. ...ww.. ...w... ...w... ....... ...w..."
SELF_TEST = "wwyyggbb wwyyggbb wwyyggbb wwyyggbb wwyyggbb ........ rrr--mmm rrr--mmm"
FLAG_KEY = "c##... c####. c##### c####. c##... c..... c....."
CELL_KEY = "###### ###### ###### ###### ###### ######"
