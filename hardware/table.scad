// The Zonk Table in plywood, in millimetres. The tray's floor is centred on the origin, under the lens.
// Rendering prints the cutting list and the cables, and stops if a change would spoil the camera's view.
use <mounts.scad>

part = "table"; // [table, head]

/* [Tray] */
die = 16;
tray_length = 300;
tray_width = 220;
wall_height = 30;
ply = 9;
hold_length = 100;
hold_width = 60;
fence_height = 18;
// The least table that must show beyond each wall, in dice.
margin_dice = 3;
// The lip round the base. Most dice that leave the tray are still in the air there, so its height counts most.
lip_height = 45;

/* [Camera and light] */
// From the floor to the lens.
camera_height = 520;
// Camera Module 3, in degrees. Module 2 is [62.2, 48.8].
field_of_view = [66, 41];
// From the lens to the light bar's near edge, towards the mast.
light_offset = 320;
light_length = 200;
batten = 21;
batten_width = 45;

/* [Panel] */
panel_depth = 120;
// Room for an arcade button and its connectors.
panel_height = 65;
// Buttons snap into 3 mm, but not into 9.
panel_top = 3;
large_hole = 28;
small_hole = 24;
// The lit area of a 2.42 inch display is 55 x 27.5 mm, and that of a 1.3 inch one 29.4 x 14.7.
display_window = [31, 58];
small_display_window = [18, 32];
cable_hole = 16;

/* [Hidden] */
$fn = 40;
outer = [tray_length, tray_width] + 2 * [ply, ply];
seen = [for (angle = field_of_view) camera_height * tan(angle / 2)];
// The wall hides a strip of table behind it.
hidden = outer / 2 * camera_height / (camera_height - wall_height);
clear = ceil((hidden + margin_dice * [die, die]).x / 5) * 5;
base_width = ceil(2 * (hidden.y + margin_dice * die) / 10) * 10;
// The panel stands just out of the picture, where its blinking lamps are not taken for motion.
panel_x = -ceil(seen.x * (1 - panel_height / camera_height) / 5) * 5;
mast_x = panel_x - panel_depth - batten;
base_length = clear - mast_x;
arm_z = camera_height + lens_drop();
arm_length = 40 - mast_x;
brace = 95;
// The Pi lies across the arm with its camera socket over the lens, so that the ribbon needs no twist.
pi_x = -16;
light_x = -light_offset - batten_width;
// The face of the diffusers, which are about as thick as the plywood.
light_z = arm_z - 2 * ply;
// A flat, glossy die top mirrors the light into the lens where the two stand at the same angle from it.
glare_offset = light_offset * (camera_height - die) / (camera_height - die + light_z - die);
lip_length = clear - panel_x;
hold_at = [tray_length / 2 - hold_length - ply, tray_width / 2 - hold_width - ply];

for (axis = [0, 1])
    assert(seen[axis] - hidden[axis] >= margin_dice * die, "Too little table shows beyond a wall: raise the camera.");
assert(glare_offset >= tray_length / 2 + die / 2, "The light would glare in the tray: move it towards the mast.");
assert(light_x >= mast_x + brace - batten, "The light bar would hit the braces: make them smaller.");
assert(light_length <= base_width, "The light bar would stand out among the players' heads: shorten it.");
for (axis = [0, 1])
    assert([clear, base_width / 2][axis] <= seen[axis] * (1 - lip_height / camera_height), "The lip's top is out of view: lower it.");
assert(floor(hold_length / die) * floor(hold_width / die) >= 12, "The hold corner is too tight for six dice and fingers.");

echo(str("Table in view beyond the walls: ", floor((seen - hidden).x), " and ", floor((seen - hidden).y), " mm"));
echo(str("A die would mirror the light ", floor(glare_offset), " mm from the tray's middle"));

module piece(name, count, size, stock) {
    echo(str("| ", name, " | ", count, " | ", size.x, " x ", size.y, " | ", stock, " |"));
}
plywood = str(ply, " mm plywood");
timber = str(batten, " x ", batten_width, " batten");
piece("Base", 1, [base_length, base_width], plywood);
piece("Long wall", 2, [outer.x, wall_height], plywood);
piece("End wall", 2, [tray_width, wall_height], plywood);
piece("Long lip", 2, [lip_length, lip_height], plywood);
piece("End lip", 1, [base_width - 2 * ply, lip_height], plywood);
piece("Long fence", 1, [hold_length + ply, fence_height], plywood);
piece("Short fence", 1, [hold_width, fence_height], plywood);
piece("Panel front and back", 2, [base_width, panel_height], plywood);
piece("Panel end", 2, [panel_depth - 2 * ply, panel_height], plywood);
piece("Panel top", 1, [base_width, panel_depth], str(panel_top, " mm plywood"));
piece("Brace, cut on the diagonal", 1, [brace, brace], plywood);
piece("Light bar", 1, [light_length, batten_width], plywood);
piece("Mast", 1, [arm_z, batten_width], timber);
piece("Arm", 1, [arm_length, batten_width], timber);

// What to buy or cut: the length of the route, with 100 mm or more to spare.
module cable(name, count, route, length) {
    echo(str("| ", name, " | ", count, " | ", ceil(length / 100 + 1) * 100, " | ", route, " |"));
}
to_the_board = -mast_x + arm_z - panel_height / 2 + base_width / 2 + 100;
cable("Signals", 22, "Header to perfboard", to_the_board);
cable("5 V, 3.3 V, ground", 3, "The same, with the fuse at the Pi's end of 5 V", to_the_board);
cable("Tray light", 2, "Perfboard to light bar", to_the_board + light_x + light_length / 2);
cable("Panel", 42, "Perfboard to buttons, display and buzzer", base_width / 2);

// Name, place on the panel, hole and colour. Seats run counter-clockwise, like play.
seat_y = base_width / 2 - 40;
buttons = concat(
    [["BANK", [25, -45], large_hole, "limegreen"], ["ZONK", [25, 45], large_hole, "red"]],
    [["UNDO", [-25, -65], small_hole, "white"], ["CHEAT", [-25, 65], small_hole, "gold"]],
    [for (n = [1:6]) [str("SEAT ", n), n <= 3 ? [34 * (n - 2), -seat_y] : [34 * (5 - n), seat_y], small_hole, "deepskyblue"]]
);
display_at = [-25, 0];
buzzer_at = [25, 0];

// For the drawings that hardware/drawings makes from this model.
echo(sizes = [
    ["base", [mast_x, base_length, base_width]], ["ply", ply], ["tray", [tray_length, tray_width, wall_height]],
    ["hold", [hold_length, hold_width]], ["camera_height", camera_height], ["seen", seen], ["brace", brace],
    ["batten", [batten, batten_width]], ["arm", [arm_z, arm_length]], ["lip", [lip_length, lip_height]],
    ["light", [light_x, light_z, light_length, glare_offset]], ["die", die], ["pi_x", pi_x], ["panel", [panel_x, panel_depth, panel_height + panel_top]],
    ["buttons", buttons], ["display", [display_at, display_window, small_display_window]], ["buzzer", buzzer_at],
    ["cable_hole", cable_hole]
]);

module block(from, size) translate(from) cube(size);
module wood() color("burlywood") children();

// Only the top and the two sides that the picture shows have pips.
module pipped_die(face) {
    color("ivory") cube(die, center = true);
    sides = [for (n = [1:3]) if (n != face && n != 7 - face) n];
    for (side = [[face, [0, 0, 0]], [sides[0], [90, 0, 0]], [sides[1], [0, 90, 0]]]) rotate(side[1])
        for (pair = [[1, 0, 0], [2, 1, 1], [4, 1, -1], [6, 1, 0]], way = [-1, 1])
            if (pair[0] == 1 ? side[0] % 2 == 1 : side[0] >= pair[0])
                color("black") translate([way * pair[1], way * pair[2], 2] * die / 4) cylinder(d = die / 5, h = 0.2);
}

module lip() color("peru") {
    for (y = [-base_width / 2, base_width / 2 - ply]) block([panel_x, y, 0], [lip_length, ply, lip_height]);
    block([clear - ply, ply - base_width / 2, 0], [ply, base_width - 2 * ply, lip_height]);
}

module tray() {
    wood() difference() {
        block([-outer.x / 2, -outer.y / 2, 0], [outer.x, outer.y, wall_height]);
        block([-tray_length / 2, -tray_width / 2, -1], [tray_length, tray_width, wall_height + 2]);
    }
    color("seagreen") block([-tray_length / 2, -tray_width / 2, 0], [tray_length, tray_width, 1]);
    wood() translate(hold_at) {
        cube([hold_length + ply, ply, fence_height]);
        cube([ply, hold_width + ply, fence_height]);
    }
    // Place, angle and face.
    for (at = [[80, 90, 0, 1], [110, 92, 8, 5], [-70, 30, 20, 4], [-10, -40, -15, 6], [40, 0, 10, 2], [-100, -50, -25, 3]])
        translate([at.x, at.y, 1 + die / 2]) rotate(at.z) pipped_die(at[3]);
}

module panel_outline() difference() {
    square([panel_depth, base_width], center = true);
    for (button = buttons) translate(button[1]) circle(d = button[2]);
    translate(display_at) square(display_window, center = true);
    translate(buzzer_at) circle(d = 4);
}

module panel() translate([panel_x - panel_depth / 2, 0, 0]) {
    wood() linear_extrude(panel_height) difference() {
        square([panel_depth, base_width], center = true);
        square([panel_depth - 2 * ply, base_width - 2 * ply], center = true);
    }
    translate([0, 0, panel_height]) {
        color("wheat") linear_extrude(panel_top) panel_outline();
        for (button = buttons) color(button[3]) translate(button[1]) cylinder(d = button[2] + 4, h = panel_top + 6);
        color("black") translate(display_at) linear_extrude(panel_top) square(display_window, center = true);
    }
}

module arm() {
    wood() {
        block([mast_x, -batten_width / 2, 0], [batten, batten_width, arm_z]);
        block([mast_x, -batten_width / 2, arm_z], [arm_length, batten_width, batten]);
        for (y = [-batten_width / 2, batten_width / 2 + ply])
            translate([mast_x, y, arm_z + batten]) rotate([90, 0, 0]) linear_extrude(ply)
                polygon([[0, 0], [brace, 0], [0, -brace]]);
        block([light_x, -light_length / 2, arm_z - ply], [batten_width, light_length, ply]);
    }
    color("lightyellow") for (x = [3, 24]) block([light_x + x, -light_length / 2, light_z], [18, light_length, ply]);
    translate([0, 0, arm_z]) rotate([0, 180, 0]) { color("orange") camera_mount(); camera(); }
    translate([pi_x, 0, arm_z + batten]) rotate(90) { color("orange") pi_mount(); pi(); }
    ribbon = [[-9, arm_z - 7], [-40, arm_z - 7], [-52, arm_z + 10], [-52, arm_z + 40], [-35, arm_z + 55], [0, arm_z + 55], [12, arm_z + 48], [12, arm_z + 33]];
    color("whitesmoke") for (n = [1:len(ribbon) - 1]) hull() for (at = [ribbon[n - 1], ribbon[n]]) block([-8, at.x, at.y], [16, 0.5, 0.5]);
}

if (part == "head") {
    arm();
} else {
    wood() block([mast_x, -base_width / 2, -ply], [base_length, base_width, ply]);
    tray();
    lip();
    panel();
    arm();
    // What the camera sees of the table.
    %color("orange") translate([0, 0, -ply]) linear_extrude(1) difference() {
        square(2 * seen, center = true);
        square(2 * seen - [6, 6], center = true);
    }
}
