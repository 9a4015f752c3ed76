// Holds a hall switch just under the marble, from inside the spool's bore.
include <common.scad>

part = "stalk"; // [stalk, plug]

// The stalk goes up through the board from below, and the board stands on the twelve feet.
foot_height = 4;
foot_diameter = 18;
// The plug is the stalk's tip alone, for a spool of the sensor deck or the printed board.
plug_length = steel_length + 2;

// The stalk's ribs stand this far into the wood's bore, and are squashed to hold it there.
grip = 0.15;
rib_diameter = 0.8;

steel_hole = steel_diameter + 2 * clearance;
// Room for the switch's three legs, bent down side by side, each with its wire.
groove_depth = 1.2;

// The switch is glued on the flat top.
module shaft(bore, length, cure) {
    diameter = bore - 2 * clearance;
    assert(
        bore >= norm([switch_width, switch_length]) + 0.8,
        str("The switch cannot lie flat in a bore of ", bore, " mm. ", cure)
    );
    assert(
        diameter / 2 - groove_depth - steel_hole / 2 >= 0.4,
        "No wall is left round the steel. Make steel_diameter smaller."
    );
    difference() {
        cylinder(d = diameter, h = length);
        translate([0, 0, length - steel_length]) hole(steel_hole, steel_length);
        groove(bore, length);
    }
}

module groove(bore, length) {
    translate([bore / 2 - clearance - groove_depth, -switch_width / 2, -nudge])
        cube([foot_diameter, switch_width, length + 2 * nudge]);
}

// Each tapers into the shaft at its top, so that the stalk goes in easily.
module ribs(length) {
    for (angle = [70, 180, 290]) rotate(angle) hull() {
        translate([bore_diameter / 2 + grip - rib_diameter / 2, 0]) cylinder(d = rib_diameter, h = length - 5, $fn = 12);
        translate([bore_diameter / 2 - clearance - rib_diameter, 0]) cylinder(d = rib_diameter, h = length, $fn = 12);
    }
}

module stalk() {
    length = foot_height + board_thickness + spool_height - switch_depth - switch_thickness;
    shaft(bore_diameter, length, "Use the sensor deck, which suits any bore.");
    ribs(length - steel_length - 1);
    difference() {
        cylinder(d = foot_diameter, h = foot_height);
        groove(bore_diameter, foot_height);
    }
}

module plug() shaft(printed_bore_diameter, plug_length, "Make printed_bore_diameter larger.");

if (part == "stalk") stalk();
if (part == "plug") plug();
