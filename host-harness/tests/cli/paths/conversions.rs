//! The conversion commands that refusals advise, run on an authored flight in each format.

use std::fs;
use std::process::Command;

use super::faults::Read;
use crate::{cellcity, failure};

const IGC: &str = "AXXX001\r\nHFDTE310524\r\nB1000005000000N01000000EA0029000300\r\n\
                   B1000105000060N01000000EA0032000330\r\n";

#[test]
#[ignore = "needs gpsbabel"]
fn with_tools_each_advised_command_gives_the_flight_once() {
    let folder = tempfile::tempdir().unwrap();
    let run = |line: &str| {
        let mut words = line.split(' ');
        let mut command = Command::new(words.next().unwrap());
        assert!(command.args(words).current_dir(&folder).status().unwrap().success(), "{line}");
    };
    fs::write(folder.path().join("a.igc"), IGC).unwrap();
    run(
        "gpsbabel -t -i igc -f a.igc -x track,name=GNSSALTTRK -o gtrnctr,course=0 -F a.tcx -o garmin_fit -F a.fit",
    );

    for name in ["a.igc", "a.tcx", "a.fit"] {
        let message = failure(cellcity(&["plan", "--trace", name]).current_dir(&folder), 2);
        run(&message.split('`').nth(1).expect(&message).replace("FILE", name));
        let read = Read::file(&folder.path().join("path.gpx"), &[]);
        assert_eq!((read.poses.len(), read.ending()), (2, [10.0, 32.0, 0.0, 0.0]), "{name}");
    }
}
