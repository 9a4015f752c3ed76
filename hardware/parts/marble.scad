// Print the half twice. The magnet is the dowel that lines the two up; epoxy holds them.
// SWALLOWED MAGNETS CAN KILL A CHILD: read the warning in ../soldered.md first.
include <common.scad>

part = "half"; // [half]

pocket = [magnet_diameter + 2 * clearance, magnet_height + 2 * clearance];
// A dot marks each pole: the switch feels the marble best with either one up.
dot_diameter = 3;
// The switch cannot feel a magnet on its side. With a brim this wide, a marble that is set down
// that way tips out of the bore. hardware/magnets.py explains the sum.
brim_radius = norm([marble_diameter / 2, max(bore_diameter, printed_bore_diameter) / sqrt(2)]) + 0.4;

assert(
    marble_diameter / 2 - norm(pocket) / 2 >= 3,
    "Less than 3 mm of plastic would cover the magnet. Use a smaller magnet or a larger marble."
);

module half() {
    radius = marble_diameter / 2;
    rotate_extrude() difference() {
        intersection() {
            union() {
                circle(r = radius);
                polygon([[0, 0], [brim_radius, 0], [brim_radius, 0.2], [radius - 1, brim_radius - radius + 1.2]]);
            }
            square(brim_radius);
        }
        square(pocket / 2);
        translate([0, radius - 0.6]) square(dot_diameter / 2);
        // Spare epoxy sets in this groove, and keys the halves together.
        translate([(pocket.x / 2 + radius) / 2, 0]) circle(r = 0.8, $fn = 4);
    }
}

if (part == "half") half();
