// Twelve thin segments lie on the board in a circle. Each holds a cap over the board's own spool,
// with a switch in it. The cap stands on two legs, so that the spool's silk stays in view.
// Nothing is drilled or glued to the board.
include <common.scad>

part = "segment"; // [segment, spool]
// The segment for spool 12 has a tongue that fixes the case, and so the ring, in place.
number = 12; // [1:12]

thickness = 4;
channel = [7, 2.6];  // width and depth, underneath: room for 14 thin wires
// A hand-made board's spools are not quite evenly set. This also lets the wires down past them.
play = 2;
joint_neck = 5;
number_size = 7;
leg_width = 13;

spool_inside = spool_diameter + 2 * play;
spool_outside = spool_inside + 2 * 1.8;
spool_total = spool_height + play + cap_height;

middle = spool_circle_diameter / 2;
inner = middle - spool_outside / 2 - wall;
outer = middle + spool_outside / 2 + number_size + 5;
tongue_end = max(board_diameter / 2, outer) + 2;

assert(inner >= disk_diameter / 2 + 3, "The deck would touch the disk. Use stalks if the board has holes for them, or else the camera alone.");

// Both joints of a segment, on its edge along +x, either side of the channel.
module joints(grow) {
    for (radius = [(inner + middle - channel.x / 2) / 2, (outer + middle + channel.x / 2) / 2])
        translate([radius, 0]) rotate(90) dovetail(joint_neck, grow);
}

module outline(number) {
    difference() {
        union() {
            offset(delta = -clearance / 2) intersection() {
                difference() {
                    circle(r = outer, $fa = 1);
                    circle(r = inner, $fa = 1);
                }
                polygon([[0, 0], for (angle = [-15, 15]) 2 * outer * [cos(angle), sin(angle)]]);
            }
            rotate(15) joints(0);
            if (number == 12) tongue(middle, tongue_end);
        }
        rotate(-15) joints(clearance);
        translate([middle, 0]) circle(d = spool_outside + 2 * clearance);
    }
}

module segment(number) {
    difference() {
        linear_extrude(thickness) outline(number);
        wire_channel(middle, channel, way_out = number == 12);
        translate([outer - number_size / 2 - 2.5, 0, thickness - 0.4])
            linear_extrude(1) rotate(90) label(str(number), number_size);
    }
}

// The legs face the neighbouring spools, where they hide least, and stand astride the channel.
module spool() {
    difference() {
        hollow_spool(spool_outside, spool_inside, spool_total, channel);
        for (side = [0, 180]) rotate(side) translate([leg_width / 2, -spool_outside, cap_height])
            cube([spool_outside, 2 * spool_outside, spool_total]);
    }
}

module deck() {
    for (number = [1:12]) rotate(30 * number) {
        segment(number);
        translate([middle, 0, spool_total]) mirror([0, 0, 1]) spool();
    }
}

function deck_tongue_end() = tongue_end;

if (part == "segment") translate([-middle, 0, 0]) segment(number);
if (part == "spool") spool();
