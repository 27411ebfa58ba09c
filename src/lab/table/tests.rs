use bevy::math::dvec2;
use encoding_rs::{GBK, WINDOWS_1252};

use super::{Conversion, Table};

/// Each must give these three points, in s and m.
#[track_caller]
fn reads(bytes: impl AsRef<[u8]>) -> Table {
    let table = Table::read(bytes.as_ref()).unwrap();
    let (found, wanted) = (
        table.points([0, 1], ["s", "m"]),
        [dvec2(0.0, 1.25), dvec2(0.5, -0.002), dvec2(1.0, 1500.0)],
    );
    assert!(
        found.len() == 3 && found.iter().zip(wanted).all(|(a, b)| a.distance(b) < 1e-9),
        "{found:?}"
    );
    table
}

#[track_caller]
fn refuses(bytes: impl AsRef<[u8]>, line: Option<u64>, cause: &str) {
    let refusal = Table::read(bytes.as_ref()).unwrap_err();
    assert!(refusal.0 == line && refusal.1.contains(cause), "{refusal:?}");
}

#[test]
fn it_reads_what_tracker_saves() {
    let table =
        reads("mass_A\nt\tx\tv_{x}\n0.0E0\t1.25E0\t\n5.0E-1\t-2.0E-3\t3.1E0\n1.0E0\t1.5E3\t\n");
    assert_eq!(
        (&*table.0[2].name, &table.0[2].values[..]),
        ("v_{x}", &[None, Some(3.1), None][..])
    );
    reads("#multi:\n,mass A,\nt,x,\n0,1.25,\n0.25,,\n0.5,-0.002,\n1,1500,\n");
    reads("masse_A\nt\tx\n0,000E0\t1,250E0\n5,000E-1\t-2,000E-3\n1,000E0\t1,500E3\n");
}

#[test]
fn it_reads_what_spreadsheets_save() {
    reads(
        "\u{feff}sep=;\r\nVersuch 3, Pendel;;\r\n;;\r\nZeit [s];Weg [m];Notiz\r\n0;1,25;gut\r\n;;\r\n0,5;-0,002;\r\n1;1.500;\r\nEnde;;\r\n",
    );
    reads("t,x\n\"0\",\"1,25\"\n\"0,5\",\"\u{2212}0,002\"\n1,\"1\u{a0}500\"");
    reads("A 12\" ruler\rt,x\r0,1.25\r0.5,-0.002\r1,\"1,500\"\r");
    reads("t  x\n0   1.25\n0.5 -2e-3\n0.7 NaN\n1   1500\n");
    reads("# t (ms) x (m)\n0 1.25\n500 -2e-3\n1000 1500");
    reads("0,1.25\n0.5,-0.002\n1,1500");
}

#[test]
fn it_reads_each_encoding() {
    let chinese = "单摆实验\n时间（毫秒），位移/cm\n0，125\n500，－0.2\n1000，150000\n";
    let utf16: Vec<u8> =
        format!("\u{feff}{chinese}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [chinese.as_bytes(), &GBK.encode(chinese).0, &utf16] {
        assert_eq!(reads(bytes).0[1].name, "位移");
    }
    assert_eq!(
        reads(WINDOWS_1252.encode("t;x;a (m/s²)\n0;1,25;1\n0,5;-0,002;1\n1;1500;1").0).0[2].unit,
        "m/s²"
    );
}

#[test]
fn it_converts_the_units_in_a_header_or_under_it() {
    for header in [
        "\"Time (ms)\",\"Position (mm)\"",
        "t/ms,x/mm",
        "t_ms,x_mm",
        "t,x\nms,mm",
        "t,x\n(ms),[mm]",
        "Time (ms) Run 1,Position (mm) Run 1",
        "t,x,n\n(ms),(mm),(count)",
        "t,x (mm)\nms,",
        "t (ms),x (mm)\nTrial 1,Trial 1",
    ] {
        reads(format!("{header}\n0,1250\n500,-2\n1000,1500000"));
    }
    assert_eq!(Conversion::between("cm/s^2", "m/s²"), Conversion::By(0.01));
    assert_eq!(Conversion::between("km/h", "m/s").factor(), 1e3 * (1.0 / 3600.0));
    assert_eq!(Conversion::between("rad/s", "°/s"), Conversion::By(1.0_f64.to_degrees()));
    assert_eq!(
        [Conversion::between("m/s", "m"), Conversion::between("px", "m")],
        [Conversion::Unlike, Conversion::Unknown]
    );
}

#[test]
fn what_has_two_readings_is_refused_with_the_reason() {
    refuses("t,x\n0,0,1,25\n0,5,2,5\n", Some(2), "cannot be told apart");
    refuses("0,0,1,25\n0,5,2,5\n", Some(1), "add a header");
    refuses("t;x\n1;1,250\n2;2,500\n", Some(2), "decimals or the thousands");
    refuses("t;x\n1;1.250\n2;2.500\n", Some(2), "decimals or the thousands");
    refuses("t\tx\n0.5\t1\n1\t2,5\n", Some(3), "decimal comma");
    refuses("t,x\n0,1.5\n1,2.O\n2,3\n", Some(3), "`2.O` in column 2");
    refuses("t,x\n0,1.5\n1,2.5\n2,3.O\n", Some(4), "`3.O` in column 2");
    refuses("t,x\n0,1.5\n1,2\n\nt,x\n0,3\n", Some(5), "one table to a file");
    refuses("t\n0.5\n1.5\n", None, "two numbers");
    refuses("t (ms),v\n0,#DIV/0!\n100,2.5\n200,3\n", Some(2), "`#DIV/0!`");
    refuses("t,x\n0,1.5\n1,2.5\n2s,3.5\n", Some(4), "`2s`");
    refuses("t,x,y\n0,1.5,1\n1,2.5,2\n,4,3\n", Some(4), "sums");
    refuses("my time my x\n0 1.5\n1 2.5\n", Some(2), "4 words");
    refuses("t\tx\n1\t998\n2\t1.002\n", Some(3), "decimals or the thousands");
    refuses("t,x\nabout 0,1.5\n1,2.5\n2,3\n", Some(2), "`about 0`");
    refuses("", None, "two numbers");
    refuses(b"PK\x03\x04 and so on", None, "workbook");
}
