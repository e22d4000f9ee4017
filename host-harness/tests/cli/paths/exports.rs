//! Authored rows under headers like those of drones, loggers, autopilots and flight simulators.

use std::fs;

use super::faults::Read;
use super::{read_in, town};

pub fn read(text: &str, flags: &str) -> Read {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("log"), text).unwrap();
    Read::file(&folder.path().join("log"), &flags.split_whitespace().collect::<Vec<_>>())
}

#[test]
fn the_same_flight_is_read_from_every_kind_of_log() {
    // Ten seconds northward, ending 30.5 m up, facing east and 20° down.
    for text in [
        "sep=,\nCUSTOM.date [local],CUSTOM.updateTime [local],OSD.flyTime,OSD.latitude,OSD.longitude,\
         OSD.heightMax [ft],OSD.vpsHeight [ft],OSD.height [ft],OSD.altitude [ft],OSD.yaw,GIMBAL.mode,\
         GIMBAL.pitch,GIMBAL.yaw,GIMBAL.yaw [360],HOME.height [ft]\n\
         5/1/2024,9:59:54.10 AM,0m 0.0s,0,0,0,0,0,900,0,Follow,0,0,0,900\n\
         5/1/2024,9:59:55.10 AM,0m 1.0s,10,20,0,0,0,900,3,Follow,0,0,0,900\n\
         5/1/2024,10:00:05.10 AM,0m 11.0s,10.001,20,400,9,100,1000,5,Follow,-20,90,90,900",
        "TimeUS,Lat,Lng,Alt,RelHomeAlt,DesYaw,Yaw,DesPitch,Pitch\n\
         7000000,10,20,300,0,1,0,1,0\n17000000,10.001,20,330.5,30.5,1,90,1,-20",
        "#aircraft_info\n#yyyy-mm-dd, hh:mm:ss, hh:mm, degrees, degrees, ft Baro, ft msl, G, deg, deg\n\
         Lcl Date, Lcl Time, UTCOfst, Latitude, Longitude, AltB, AltMSL, LatAc, Pitch, HDG\n\
         , , , , , 5, , 0.1, 0, 0\n2024-05-01, 23:59:55, -05:00, 10, 20, 5, 1000, 0.1, 0, 0\n\
         2024-05-02, 00:00:05, -05:00, 10.001, 20, 5, 1093.5, 0.1, -20, 90",
        "time,lat,lon,hMSL,velN,hAcc,heading,pitch\n,(deg),(deg),(ft),(m/s),(m),(rad),(deg)\n\
         2024-05-01T10:00:00.20Z,10,20,0,1,1,0,0\n2024-05-01T10:00:10.20Z,10.001,20,93.5,1,1,1.5708,-20",
        "_real,_time | pitch,__deg | hdg,_true | __lat,__deg | __lon,__deg | __alt,ftmsl | __alt,ftagl |\n\
         1.5 | 0 | 0 | 10 | 20 | 500 | 0 |\n11.5 | -20 | 90 | 10.001 | 20 | 900 | 100 |",
        "Time,/position/latitude-deg,/position/longitude-deg,/position/altitude-agl-ft,\
         /orientation/heading-deg,/orientation/pitch-deg\n0,10,20,0,0,0\n10,10.001,20,100,90,-20",
        "time(ns),seconds_elapsed,bearingAccuracy,bearing,altitude,longitude,latitude,pitch\n\
         1714557600000000000,0,5,-1,100,20,10,0\n1714557605000000000,5,5,-1,-9999,20,10.0005,0\n\
         1714557610000000000,10,5,90,128.5,20,10.001,-20",
        "INDEX,DATE,TIME,LATITUDE N/S,LONGITUDE E/W,HEIGHT,HEADING,PITCH\n\
         1\0\0,240430,235955,10.000000N,020.000000W,0\0\0,0\0,0\n\
         2\0\0,240501,000005,10.001000N,020.000000W,30.5\0,90\0,-20",
        "Start latitude 10,Start longitude 20\nDateTime,GPSLatitude,GPSLongitude,RelativeAltitude,\
         FlightYawDegree,GimbalYawDegree,GimbalPitchDegree\n\
         2024:05:01 10:00:00,10 deg 0' 0\" S,20 deg 0' 0\" E,+0.0,1,+0.0,-90.4\n\
         2024:05:01 10:00:10,9 deg 59' 56.4\" S,20 deg 0' 0\" E,+30.5,2,+90.0,-20",
        "t,x_ned,y_ned,z_ned,yaw,pitch\n0,0,0,0,0,0\n10,110,0,-30.5,90,-20",
        "t,x (north) [m],y (east) [m],z (down) [m],heading,pitch\n0,0,0,0,0,0\n10,110,0,-30.5,90,-20",
        "# a flight\n# t  pn   pe  pd    heading pitch\n  0  0    0   0     0  0\n 10  110  0  -30.5  90 -20\n",
        "time,WKT,Magnetic Heading,True Heading,pitch,mount_pitch\n\
         59:55.0,POINT Z (20 10 0),0,0,0,0\n01:00:05,POINT Z (20 10.001 28.5),77,90,5,-20",
        "UTC,craft,WKT,agl,heading,pitch\n2024-05-01T10:00:00Z,X1,POINT (20 10),0,0,0\n\
         2024-05-01T10:00:10Z,X1,POINT (20 10.001),30.5,90,-20",
        "Date,Time,lat,lon,agl,heading,pitch\n\"Tuesday, April 30, 2024\",11:59:55 PM,10,20,0,0,0\n\
         \"Wednesday, May 1, 2024\",12:00:05 AM,10.001,20,30.5,90,-20",
        "time,X/Longitude,Y/Latitude,Z/Altitude,up,heading,pitch\n0,20,10,0,7,0,0\n10,20,10.001,28.5,9,90,-20",
        r#"{"home": {"lat": 9, "lon": 9}, "events": [{"at": 1}], "samples": [
            {"t": 0, "lat": 10, "lon": 20, "agl": 0, "colour": [1, 2, 3]},
            {"t": 10, "lat": 10.001, "lon": 20, "agl": 30.5, "heading": 90, "pitch": -20}]}"#,
        "time,north_m,east_m,down_m,heading,pitch\n0,0,0,0,0,0\n10,110,0,-30.5,90,-20",
        r#"{"timestampMs": "1714557600000", "osd": {"latitudeE7": 1e8, "longitudeE7": 2e8, "height (m)": 0}}
           {"timestampMs": "1714557610000", "osd": {"latitudeE7": 100010000, "longitudeE7": 2e8, "height (m)": 30.5},
            "gimbal": {"yaw": 90, "pitch": -20}}"#,
        r#"{"type": "Feature", "geometry": {"type": "Point", "coordinates": [20, 10, 0]},
            "properties": {"time": 0, "height": "tall"}}
           {"type": "Feature", "geometry": {"type": "Point", "coordinates": [20, 10.001, 28.5]},
            "properties": {"time": 10, "heading": 90, "gimbal_pitch": -20}}"#,
    ] {
        let read = read(text, "");
        assert_eq!(read.ending(), [10.0, 30.5, 90.0, -20.0], "{text}");
        let northward_m = read.poses[0].position[2] - read.poses.last().unwrap().position[2];
        assert!((109.0..112.0).contains(&northward_m), "{northward_m} m in {text}");
    }
}

#[test]
fn flags_name_what_no_word_does() {
    for (text, flags) in [
        (
            "a,b,c,d,e,f\n0,1000.0,2000.0,0,0,0\n10000,1000.06,2000.0,3050,9000,20",
            "--column time=a:ms --column lat=b:ddmm --column lon=3:ddmm --column height=d:cm \
             --column heading=e:cdeg --column pitch=f:-deg",
        ),
        (
            "t,x,y,z,yaw,pitch\n0,0,0,0,1,0\n1e4,0,110,30.5,0,20",
            "--frame enu --column time=:ms --column pitch=:-deg",
        ),
        (
            "0,10,20,0,0,0\n10,10.001,20,30.5,90,-20",
            "--column time=1 --column lat=2 --column lon=3 --column height=4 --column heading=5 \
             --column pitch=6",
        ),
        (
            "t,GPS,agl,heading,pitch\n0,20 10,0,0,0\n10,20.001 10,30.5,90,-20",
            "--column lat=GPS[1] --column lon=GPS[0]",
        ),
        (
            "t,a_lat,a_lon,b_lat,b_lon,agl,pitch\n0,9,9,10,20,0,0\n10,9,9,10,20.001,30.5,-20",
            "--column lat=b_lat",
        ),
        (
            "time,lat,lon,agl,pitch\n12:00:10,10,20.001,30.5,-20\n12:00:00,10,20,0,0",
            "--column order=time",
        ),
        (
            "t,ship,lat,lon,agl,pitch\n0,a,9,9,0,0\n0,b,10,20,0,0\n10,a,9,9,0,0\n10,b,10,20.001,30.5,-20",
            "--column line=ship --line 2",
        ),
        (
            "time,lat,lon,agl,heading,pitch,cam_pitch\n0,10,20,0,7,0,1\n10,10,20.001,30.5,7,-20,1",
            "--column heading=none --column pitch=pitch",
        ),
    ] {
        let read = read(text, flags);
        assert_eq!(read.ending(), [10.0, 30.5, 90.0, -20.0], "{text}");
    }
}

#[test]
fn an_open_time_is_a_note_unless_it_places_the_poses() {
    let rows = (0..1000).map(|step| format!("{},{},0\n", step * 5, f64::from(step) * 0.05));
    for (text, expected) in [
        (&*format!("time,x,z\n{}", rows.collect::<String>()), "time=:ms"),
        ("time,lat,lon\n0,10,20\n10000,10.001,20", "time=:ms"),
        ("time,x,z\n0,0,0\n1e7,100,0", "takes 115.7 days to cover 100 m"),
        ("time,lat,lon\n0,10,20\n0.1,10.01,20", "time=:min"),
        ("epoch,lat,lon\n1,10,20\n9,10.001,20", "time=epoch"),
        ("lat,lon,speed\n10,20,5\n10.001,20,5", "speed=:m/s"),
        ("Lcl Time,lat,lon\nnoon,10,20", "not all can be read"),
        ("date,lat,lon\n45413.5,10,20\n45413.6,10.1,20", "time=date"),
        ("Zeit,lat,lon\n10:00:00,10,20\n10:00:09,10.001,20", "time=Zeit"),
    ] {
        let notes = read_in(&town(), text, |_| {}).unwrap().notes().concat();
        let message = read_in(&town(), text, |options| options.fps = Some(1.0)).unwrap_err();
        assert!(notes.contains(expected) && message.contains(expected), "{notes}\n{message}");
    }
}

#[test]
fn a_question_names_its_column_and_its_answers() {
    for (text, expected) in [
        ("lat,lon,wave_height\n10,20,5\n10.001,20,5", "height=wave_height"),
        ("lat,lon,Direction\n10,20,50\n10.001,20,55", "heading=Direction"),
        ("lat,lon,pitch,gimbalPitchRaw\n10,20,5,-900", "pitch=gimbalPitchRaw"),
        ("trip_id,x,z\na,0,0\nb,500,0", "line=trip_id"),
        ("x,z,q_w,q_x\n0,0,0.7,0.7", "a quaternion is not read"),
        ("lat,lon,seq\n10,20,2\n10.001,20,1\n10.002,20,1", "its numbers repeat"),
        ("lat,lon,altitude\n10,20,80\n10.001,20,80", "height=altitude"),
        ("lat,lon\n0.852681,0.041015", "lat=:rad"),
        ("lat,lon,hdg\n488550000,23500000,9000", "heading=:cdeg"),
        ("x,y,z\n0,0,30\n50,80,31", "east-north-up"),
        ("x,y,z,yaw\n0,20,0,45", "turns from x"),
        ("x,y,z\n0,105,1.6\n99,125,1.6", "y varies much more than z"),
        ("x,y,z,roll\n0,55,0.3,0\n99,55,0.3,0", "the names are another program's"),
        ("x,y,z\n0,0.1,-1\n99,0.1,-30", "north-east-down"),
        ("x,y,z\n4181000,850000,4724000", "Earth-centred"),
        (
            "p_a_x,p_a_y,p_a_z,q_a_w,q_a_x,q_a_y,q_a_z\n0,-9,1,1,0,0,0",
            "\"p_a_y\" may not be the height",
        ),
        ("t,Position\n0,\"10,20\"", "\"Position\" does not say which"),
        ("a_lat,a_lon,b_lat,b_lon\n9,9,10,20", "lat=b_lat"),
        ("x,z,a_lat,a_lon\n1,2,10,20\n2,1,10.1,20", "lat=a_lat"),
        ("lat,lon,agl,alt\n10,20,0,501\n10,20.001,0,532", "the latter is always 0"),
        (
            "lat,lon,agl,alt\n10,20,1,501\n10,20.001,,532\n10,20.002,,533",
            "most points lack the latter",
        ),
        ("lat,lon,altitude,elevation\n10,20,501,-20\n10,20.001,562,-21", "elevation=altitude"),
        ("lat,lon,z\n10,20,500", "elevation=z"),
        ("lat,lon,ele\n10,20,0\n10.001,20,500", "If 0 means unknown"),
        ("easting,northing,height\n0,0,500", "never comes below 500 m"),
        ("lat,lon,alt,bank\n10,20,900,5", "elevation=:ft"),
        ("t,enu_x,enu_y\n0,0,0\n10,11000,0", "x=:cm"),
        ("time,lat,lon\n0,50,10.1\n9,50.001,10.1\n18,50.002,10", "jumps 7170 m in 9 s at point 3"),
        ("time,lat,lon\n9,10,20\n0,10.001,20", "order=time"),
        ("lat,lon,heading\n10,20,0\n10,20.001,0", "faces north wherever it goes"),
        ("lat,lon,gimbal_pitch\n10,20,60", "pitch=:-deg"),
        ("enu_x,enu_y,enu_z,yaw,pitch\n0,0,9,0,20", "a turn about y lowers the nose"),
        (r#"{"position": [0, 9, 0], "target": [5, 0, 0]}"#, "a direction or a target is not read"),
        (r#"{"translation": [0, 9, 0], "rotation": [1, 0, 0, 0]}"#, "a quaternion is not read"),
        (
            r#"{"type": "Feature", "properties": {"altitude": 120},
                "geometry": {"type": "LineString", "coordinates": [[20, 10], [20, 10.001]]}}"#,
            "elevation=altitude",
        ),
        ("lat,lon,$(hgt)\n10,20,5", "height=$(hgt)"),
    ] {
        let message = read_in(&town(), text, |_| {}).expect_err(text);
        assert!(message.contains(expected), "{text}: {message}");
    }
}

#[test]
fn columns_without_a_role_are_listed_when_something_is_derived() {
    let summary = |text| read_in(&town(), text, |_| {}).unwrap().summary().concat();
    assert!(summary("lat,lon,Höhe,leer\n10,20,5,").contains("found no role for \"Höhe\";"));
    assert!(!summary("t,x,y,z,heading,note\n0,0,9,0,0,a").contains("note"));
}

#[test]
fn lines_come_from_a_repeated_header_and_from_rows_that_take_turns() {
    for text in [
        "t,x,z\n0,0,0\n1,9,0\nt,x,z\n0,0,50\n1,9,50",
        "t,x,z,track_id\n0,0,0,a\n0,0,50,b\n1,9,0,a\n1,9,50,b",
    ] {
        let second = read_in(&town(), text, |options| options.line = Some(2)).unwrap();
        let places: Vec<_> = second.poses().iter().map(|pose| pose.position).collect();
        assert_eq!(places, [[0.0, 2.0, 50.0], [9.0, 2.0, 50.0]], "{text}");
    }
}

#[test]
fn plain_files_of_our_own_are_taken_at_their_word() {
    for (text, ending) in [
        (
            "time,x,y,z,heading,pitch\n0,0,120,300,-1,0\n10,0,80,100,-1,-1.5",
            [10.0, 80.0, 359.0, -1.5],
        ),
        ("time,x,y,z,heading\n100000,0,2,0,0\n100090,0,2,-90,511", [90.0, 2.0, 151.0, 0.0]),
        (
            "time,lat,lon,ele,tree_height,x,y,z\n0,10,20,7,30,1,1,1\n9,10.001,20,8,31,1,1,1",
            [9.0, 3.0, 0.0, 0.0],
        ),
        ("time,lat,lon,alt,alt_agl\n0,10,20,7,0\n9,10.001,20,8,0", [9.0, 3.0, 0.0, 0.0]),
        ("time,lat,lon,order\n0,10,20,2\n10,10.001,20,1", [10.0, 2.0, 0.0, 0.0]),
        (
            r#"{"version": 1, "poses": [{"time": 45413, "x": 0, "y": 0, "z": 30, "heading": 1.5},
                {"time": 45413.1, "x": 300, "y": 90, "z": 30, "heading": 1.5}]}"#,
            [0.1, 90.0, 1.5, 0.0],
        ),
    ] {
        let read = read(text, "");
        assert_eq!(read.ending(), ending, "{text}");
    }
}

#[test]
fn a_flag_that_fits_no_column_lists_those_there_are() {
    let choose = |flag: &str| {
        let set =
            |options: &mut cellcity::trace::Options| options.columns = vec![flag.parse().unwrap()];
        read_in(&town(), "t,x,z\n0,0,0", set).unwrap_err()
    };
    assert!(
        choose("time=stamp")
            .contains(r#"has no column "stamp" for `columns` time; it has "t", "x""#)
    );
    assert!(choose("time=t:ft").contains("The units of time are s, ms, us"));
}
