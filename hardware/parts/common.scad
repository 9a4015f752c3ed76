include <dimensions.scad>

$fa = 6;
$fs = 0.5;

wall = 2.4;
nudge = 0.01;       // keeps two faces from coinciding
screw_pilot = 2.6;  // an M3 screw cuts its own thread in this
screw_hole = 3.3;

// The pieces of the deck or the base, and those and the case, join by these. It grows from the origin along +x.
dovetail_length = 6;
module dovetail(neck, grow = 0) {
    offset(delta = grow) polygon([
        [-1, -neck / 2], [0, -neck / 2], [dovetail_length, -neck / 2 - 2],
        [dovetail_length, neck / 2 + 2], [0, neck / 2], [-1, neck / 2],
    ]);
}
dock_neck = 14;

module label(words, size) {
    text(words, size = size, font = "DejaVu Sans:style=Bold", halign = "center", valign = "center");
}

// Upwards from the origin, and a hair longer at each end so that it cuts clean through.
module hole(diameter, depth) {
    translate([0, 0, -nudge]) cylinder(d = diameter, h = depth + 2 * nudge);
}

// It runs along +x, and ends in the dovetail that the case's dock slides over.
module tongue(from, to) {
    translate([from, -dock_neck / 2]) square([to - from, dock_neck]);
    translate([to, 0]) dovetail(dock_neck);
}

// A groove for the switches' wires, under a circle of spools. Its way out is beside the tongue.
module wire_channel(radius, size, way_out) {
    aside = 22;
    translate([0, 0, -nudge]) linear_extrude(size.y) {
        difference() {
            circle(r = radius + size.x / 2, $fa = 1);
            circle(r = radius - size.x / 2, $fa = 1);
        }
        if (way_out) translate([sqrt(radius * radius - aside * aside), aside - size.x / 2])
            square([radius, size.x]);
    }
}

// A spool's cap is as deep as the switch and its plug.
cap_height = switch_depth + switch_thickness + steel_length + 2;

// It prints upside down. The notches in its rim line up with the channel.
module hollow_spool(outside, inside, height, channel) {
    difference() {
        cylinder(d = outside, h = height);
        hole(printed_bore_diameter, height);
        translate([0, 0, cap_height]) hole(inside, height);
        translate([0, 0, height]) cube([channel.x, 2 * outside, 2 * channel.y], center = true);
    }
}
