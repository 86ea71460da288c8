// The printed mounts for the camera and the Pi, in millimetres. Each is drawn as it is printed: on its back, with
// no supports. Machine screws cut their own thread in the posts, and two wood screws hold each plate to the arm.

part = "camera"; // [camera, pi]

/* [Hidden] */
$fn = 32;
plate = 3;
wood_screw = 3.4;

// Camera Modules 2 and 3. The lens is on the origin, level with two of the holes, and the ribbon leaves towards -y.
camera_holes = [for (x = [-10.5, 10.5], y = [0, 12.5]) [x, y]];
// The ribbon's socket is on the back of the board, and its latch must stay within reach.
camera_post = 5;
// A Pi 4 or 5. The card is towards -x, and the header towards +y.
pi_holes = [for (x = [-29, 29], y = [-24.5, 24.5]) [x, y]];
pi_post = 6;

// From the arm to the front of a Camera Module 3's lens.
function lens_drop() = plate + camera_post + 8;

module mount(holes, post_height, post_diameter, pilot, wood_screws) difference() {
    union() {
        linear_extrude(plate) hull() for (at = concat(holes, wood_screws)) translate(at) circle(r = 5.5);
        for (at = holes) translate(at) cylinder(d = post_diameter, h = plate + post_height);
    }
    for (at = holes) translate([at.x, at.y, 1]) cylinder(d = pilot, h = plate + post_height);
    for (at = wood_screws) translate([at.x, at.y, -1]) cylinder(d = wood_screw, h = plate + 2);
}

module camera_mount() mount(camera_holes, camera_post, 4.4, 1.7, [[-20, 0], [20, 0]]);
module pi_mount() mount(pi_holes, pi_post, 6, 2.2, [[0, -15], [0, 15]]);

// Rough shapes of the boards on their mounts, for the pictures.
module camera() translate([0, 0, plate + camera_post]) {
    color("darkgreen") translate([-12.5, -9.5, 0]) cube([25, 24, 1]);
    color("black") cylinder(d = 9, h = 8);
    color("ivory") translate([-10.4, -9.5, -2.7]) cube([20.8, 5.7, 2.7]);
}

module pi() translate([-32.5, -28, plate + pi_post]) {
    color("darkgreen") cube([85, 56, 1.6]);
    color("black") translate([7, 50, 1.6]) cube([51, 5, 8.5]);
    color("silver") for (y = [2, 20, 38]) translate([68, y, 1.6]) cube([19, 15, 15]);
}

if (part == "camera") camera_mount(); else pi_mount();
