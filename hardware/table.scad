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

/* [Camera and light] */
// From the floor to the lens.
camera_height = 520;
// Camera Module 3, in degrees. Module 2 is [62.2, 48.8].
field_of_view = [66, 41];
// From the lens to each light bar, across the tray.
light_offset = 250;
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
bar_length = 2 * light_offset + batten_width;
brace = 120;
// The Pi lies across the arm with its camera socket over the lens, so that the ribbon needs no twist.
pi_x = -16;
// The cross bar is clear of the ribbon, and the light bars reach out from it to lie beside the tray.
bar_x = -light_length / 2 + batten_width / 2;
hold_at = [tray_length / 2 - hold_length - ply, tray_width / 2 - hold_width - ply];

for (axis = [0, 1])
    assert(seen[axis] - hidden[axis] >= margin_dice * die, "Too little table shows beyond a wall: raise the camera.");
// A flat, glossy die mirrors a lamp into the lens when it lies halfway between the two.
assert(light_offset / 2 >= tray_width / 2 + die / 2, "The lights would glare in the tray: move them further out.");
assert(floor(hold_length / die) * floor(hold_width / die) >= 12, "The hold corner is too tight for six dice and fingers.");

echo(str("Table in view beyond the walls: ", floor((seen - hidden).x), " and ", floor((seen - hidden).y), " mm"));

module piece(name, count, size, stock) {
    echo(str("| ", name, " | ", count, " | ", size.x, " x ", size.y, " | ", stock, " |"));
}
plywood = str(ply, " mm plywood");
timber = str(batten, " x ", batten_width, " batten");
piece("Base", 1, [base_length, base_width], plywood);
piece("Long wall", 2, [outer.x, wall_height], plywood);
piece("End wall", 2, [tray_width, wall_height], plywood);
piece("Long fence", 1, [hold_length + ply, fence_height], plywood);
piece("Short fence", 1, [hold_width, fence_height], plywood);
piece("Panel front and back", 2, [base_width, panel_height], plywood);
piece("Panel end", 2, [panel_depth - 2 * ply, panel_height], plywood);
piece("Panel top", 1, [base_width, panel_depth], str(panel_top, " mm plywood"));
piece("Brace, cut on the diagonal", 1, [brace, brace], plywood);
piece("Light bar", 2, [light_length, batten_width], plywood);
piece("Mast", 1, [arm_z, batten_width], timber);
piece("Arm", 1, [arm_length, batten_width], timber);
piece("Cross bar", 1, [bar_length, batten_width], timber);

// Its route, the length of that route, and what to buy or cut, with 100 mm or more to spare.
module cable(name, count, route, length) {
    echo(str("| ", name, " | ", count, " | ", route, " | ", round(length / 10) * 10, " | ", ceil(length / 100 + 1) * 100, " |"));
}
down_the_mast = -mast_x + arm_z - panel_height / 2;
cable("Camera ribbon", 1, "Out sideways, round the arm, and over the Pi's card end", 45 + lens_drop() + batten + 25 + 75);
cable("Signal wires", 22, "From the header along the arm, down the mast, and into the panel box", down_the_mast + base_width / 2 + 100);
cable("5 V, 3.3 V and ground", 3, "The same, with the fuse at the Pi's end of the 5 V wire", down_the_mast + base_width / 2 + 100);
cable("Tray light, two cores", 2, "From the panel box up the mast, along the arm, and out along the cross bar", 100 + down_the_mast + bar_x + light_offset);
cable("Wires to each button", 36, "From the perfboard to the button, long enough to lift the panel's top", base_width / 2);
cable("Pi power supply's lead", 1, "Round the Pi, along the arm, and down the back of the mast", 100 - mast_x + arm_z);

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
    ["batten", [batten, batten_width]], ["arm", [arm_z, arm_length]], ["bar", [bar_x, bar_length]],
    ["light", [light_length, light_offset]], ["pi_x", pi_x], ["panel", [panel_x, panel_depth, panel_height + panel_top]],
    ["buttons", buttons], ["display", [display_at, display_window, small_display_window]], ["buzzer", buzzer_at],
    ["cable_hole", cable_hole]
]);

module block(from, size) translate(from) cube(size);
module wood() color("burlywood") children();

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
    for (at = [[80, 80, 0], [110, 82, 8], [-70, 30, 20], [-10, -50, 55], [40, 0, 70], [-100, -60, 35]])
        color("ivory") translate([at.x, at.y, 1 + die / 2]) rotate(at.z) cube(die, center = true);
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
        block([bar_x - batten_width / 2, -bar_length / 2, arm_z + batten], [batten_width, bar_length, batten]);
    }
    for (y = [-light_offset, light_offset]) translate([-light_length / 2, y, arm_z + batten - ply]) {
        wood() block([0, -batten_width / 2, 0], [light_length, batten_width, ply]);
        color("lightyellow") block([0, -9, -9], [light_length, 18, 9]);
    }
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
    panel();
    arm();
    // What the camera sees of the table.
    %color("orange") translate([0, 0, -ply]) linear_extrude(1) difference() {
        square(2 * seen, center = true);
        square(2 * seen - [6, 6], center = true);
    }
}
