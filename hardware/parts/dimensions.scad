// Measure your game and your parts, and put the millimetres here.
// The printed parts and the sums (hardware.magnets, hardware.camera_height) all read this file.
// The game's sizes below are a guess at a typical board, not a measurement of one.

// The game
board_diameter = 400;        // across its widest corners
board_thickness = 15;
disk_diameter = 230;
spool_circle_diameter = 310; // from the middle of spool 12 to the middle of spool 6
spool_diameter = 26;
spool_height = 30;
bore_diameter = 6.4;
marble_diameter = 18;
bead_diameter = 11;

// The printed board, if you have no wooden one. Of the sizes above it uses only the bead's.
printed_disk_diameter = 170;
bearing_bore = 8;            // a 608, as in a skateboard
bearing_outer_diameter = 22;
bearing_width = 7;

// The magnet in each marble, magnetised along its axis
magnet_diameter = 6;
magnet_height = 6;

// The hall switch, lying flat under the marble
switch_width = 4.1;
switch_length = 3.2;
switch_thickness = 1.5;
switch_depth = 1.5;          // from the top of the spool down to the switch's face
printed_bore_diameter = 6.4; // of the deck's and the printed board's spools, whatever your own have
steel_diameter = 2;          // a piece of nail under the switch
steel_length = 6;

// The case
ring_outer_diameter = 65.5;
ring_inner_diameter = 52.3;
ring_thickness = 3.2;
speaker_diameter = 40;
speaker_depth = 20;
button_hole_diameter = 16;
button_depth = 25;           // behind the panel, with its lugs

// The camera's mast and arm
rod_diameter = 16;

// Your printer
bed_size = 180;
clearance = 0.2;             // the gap left on each side where two things must fit
