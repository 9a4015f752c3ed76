// The guide's pictures. Nothing here is printed.
include <common.scad>
use <board.scad>
use <case.scad>
use <deck.scad>
use <marble.scad>
use <mount.scad>
use <stalk.scad>

view = "table"; // [table, board, stalk, marble, deck, case, mount]

wood = "#d9b98a";
plastic = "#39546b";
seat = sqrt(pow(marble_diameter / 2, 2) - pow(bore_diameter / 2, 2));

module cut_open(colour) {
    color(colour) render() intersection() {
        children();
        translate([-500, 0, -500]) cube(1000);
    }
}

module magnet() cylinder(d = magnet_diameter, h = magnet_height, center = true);

module marble() {
    half();
    mirror([0, 0, 1]) half();
}

module wire(colour, points, diameter = 5) {
    color(colour) for (n = [1:len(points) - 1]) hull() {
        translate(points[n - 1]) sphere(d = diameter, $fn = 10);
        translate(points[n]) sphere(d = diameter, $fn = 10);
    }
}

// Both halves of a D-sub plug, mated, along x.
module plug_pair(width) {
    color("#8a8f96") for (way = [0, 180]) rotate(way) translate([1, 0, 0]) hull() {
        translate([0, -width / 2, 0]) cube([20, width, 15]);
        translate([38, -7, 0]) cube([1, 14, 15]);
    }
}

// Words that face the table's camera in render.py.
module caption(words, at, size = 18) {
    color("#111") translate(at) rotate([68, 0, 112]) linear_extrude(0.1)
        text(words, size = size, font = "DejaVu Sans", halign = "center");
}

if (view == "table") {
    reach = board_diameter / 2 + 60;
    color(wood) cylinder(d = board_diameter, h = board_thickness, $fa = 3);
    translate([0, 0, board_thickness]) {
        color("#7a4e2d") translate([0, 0, 3]) cylinder(d = disk_diameter, h = 8, $fa = 3);
        color("#f1e6cf") render() deck();
    }
    translate([deck_tongue_end(), 0, 0]) closed_case();
    rotate(90) translate([reach, 0, 0]) {
        color("#b98f5a") translate([-45, -45, 0]) cube([220, 90, 15]);
        translate([0, 0, 15]) mount(579, reach);
    }
    // The camera, its flat cable, and the Pi under the prototyping board.
    color("#1f7a45") translate([-12, -8, 606]) cube([25, 24, 2]);
    color("#111") translate([0, 0, 596]) cylinder(d = 11, h = 10);
    for (x = [-6:3:6]) translate([x, 0, 0]) wire("#d98a2b", [
        [0, 16, 607], [0, 30, 590], [0, reach - 50, 590], [34, reach - 10, 580], [26, reach + 22, 530],
    ], 3);
    translate([-28, reach + 15, 460]) {
        color("#1f7a45") cube([56, 2, 85]);
        color("silver") translate([3, 2, -2]) cube([50, 15, 20]);
        color("#111") translate([0, 2, 27]) cube([5, 16, 51]);
        color("#2f6fb0") translate([0, 18, 20]) cube([56, 2, 65]);
    }
    case_middle = deck_tongue_end() + 49;
    for (lead = [["#b3362c", 0, 31], ["#2f6fb0", 1, 39]]) let (x = 14 + 7 * lead[1], y = reach + 30 - 60 * lead[1]) {
        wire(lead[0], [[x, reach + 30, 480], [x, reach, 430], [x, reach, 90], [70, y, 8], [130, y, 8]]);
        translate([165, y, 0]) plug_pair(lead[2]);
    }
    wire("#b3362c", [[200, reach + 30, 8], [270, reach - 10, 4], [case_middle + 15, 90, 4], [case_middle, 40, 25]]);
    wire("#2f6fb0", [[200, reach - 30, 8], [235, 170, 4], [215, 40, 10], [198, 22, 17], [180, 22, 16]]);
    wire("#222", [[-28, reach + 18, 535], [-45, reach + 18, 515], [-14, reach, 420], [-14, reach, 90], [-70, reach + 40, 3], [-90, reach + 200, 3]], 4);
    caption("camera", [0, 0, 550]);
    caption("Pi", [0, reach + 75, 495]);
    caption("plugs", [260, reach + 110, 0]);
    caption("case", [case_middle + 150, 55, 0]);
    caption("power", [-90, reach + 170, 25]);
}

if (view == "board") {
    for (number = [3:3:12]) color("#e9e4d6") rotate(30 * number) render() quarter(number);
    color(plastic) rotate(45) render() hub();
    color("#333") {
        base_paint();
        for (hour = [1:12]) render() placed_spool(hour);
    }
    color("silver") translate([0, 0, 22]) bearing();
    translate([0, 0, 125]) {
        color("#e9e4d6") render() placed_disk();
        color("#222") disk_paint();
    }
    translate([board_tongue_end(), 0, 0]) closed_case();
}

if (view == "stalk") {
    top = 4 + board_thickness + spool_height;
    color(plastic) render() stalk();
    cut_open(wood) difference() {
        translate([0, 0, 4]) {
            cylinder(d = 60, h = board_thickness);
            cylinder(d = spool_diameter, h = board_thickness + spool_height);
        }
        hole(bore_diameter, top);
    }
    color("#222") translate([0, 0, top - switch_depth - switch_thickness / 2])
        cube([switch_length, switch_width, switch_thickness], center = true);
    translate([0, 0, top + seat]) {
        cut_open("#c8372d") marble();
        color("silver") magnet();
    }
}

if (view == "marble") {
    color("#c8372d") render() mirror([0, 0, 1]) half();
    color("silver") translate([0, 0, 7]) magnet();
    color("#c8372d") translate([0, 0, 14]) render() half();
}

if (view == "deck") {
    color("#f1e6cf") render() segment(12);
    color("#e2d2ae") rotate(32) render() segment(1);
    translate([spool_circle_diameter / 2, 0, 60]) {
        color(plastic) render() mirror([0, 0, 1]) spool();
        color("#c8372d") translate([0, 0, 6]) render() plug();
    }
}

if (view == "case") {
    closed_case();
    translate([50, 105, 0]) color(plastic) render() box();
    translate([50, -100, 0]) color("#e8e8e0") render() lid();
}

if (view == "mount") color(plastic) {
    translate([-85, 0, 0]) render() foot();
    translate([-15, 30, 0]) render() elbow();
    translate([20, -30, 0]) render() head();
    translate([20, -80, 0]) render() webcam_head();
    translate([105, 0, 0]) render() pi_plate();
}
