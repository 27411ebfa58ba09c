use bevy::math::dvec2;
use encoding_rs::{GBK, WINDOWS_1252};

use super::{Conversion, Table};

/// Each must give these three points, in s and m.
#[track_caller]
fn reads(bytes: impl AsRef<[u8]>) -> Table {
    let table = Table::read(bytes.as_ref().to_vec()).unwrap();
    let (found, wanted) = (
        table.tracks(&super::Choice { x: 0, y: vec![1], error: None }, ["s", "m"]).remove(0).points,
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
    let refusal = Table::read(bytes.as_ref().to_vec()).unwrap_err();
    assert!(refusal.0 == line && refusal.1.contains(cause), "{refusal:?}");
}

#[test]
fn it_reads_what_tracker_saves() {
    let table =
        reads("mass_A\nt\tx\tv_{x}\n0.0E0\t1.25E0\t\n5.0E-1\t-2.0E-3\t3.1E0\n1.0E0\t1.5E3\t\n");
    assert_eq!(
        (&*table.columns[2].name, &table.columns[2].values[..]),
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
        assert_eq!(reads(bytes).columns[1].name, "位移");
    }
    assert_eq!(
        reads(WINDOWS_1252.encode("t;x;a (m/s²)\n0;1,25;1\n0,5;-0,002;1\n1;1500;1").0).columns[2]
            .unit,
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
    refuses("t;x\n0.000;1,250\n2;2,500\n", Some(2), "decimals or the thousands");
    refuses("t x y\n0 1.5 1\n1 2.5\n2 3 4\n", Some(3), "which is missing");
    refuses(",0,1\n0,1.5,7\n1,2.5,8\n", Some(1), "number the columns");
    refuses("t,x\n0,1.5\n1,2.5\n2,3\n,2.33\n", Some(5), "means");
    refuses("t,x\n0,1.5\n1,2.5\n2s,3.5\n", Some(4), "`2s`");
    refuses("t,x,y\n0,1.5,1\n1,2.5,2\n,4,3\n", Some(4), "sums");
    refuses("my time my x\n0 1.5\n1 2.5\n", Some(2), "4 words");
    refuses("t\tx\n1\t998\n2\t1.002\n", Some(3), "decimals or the thousands");
    refuses("t,x\nabout 0,1.5\n1,2.5\n2,3\n", Some(2), "`about 0`");
    refuses("", None, "two numbers");
    refuses(b"PK\x03\x04 and so on", None, "workbook");
}

/// Each column as its name, its unit and its values, with `_` for a gap.
fn columns(text: &str) -> Vec<String> {
    let shown = |column: super::Column| {
        let value = |value: &Option<f64>| value.map_or("_".to_owned(), |value| value.to_string());
        let values: Vec<_> = column.values.iter().map(value).collect();
        format!("{} [{}] {}", column.name, column.unit, values.join(" "))
    };
    Table::read(text.into()).unwrap().columns.into_iter().map(shown).collect()
}

#[test]
fn a_gap_in_any_cell_skips_that_point_alone() {
    let clean =
        [["0", "5", "start"], ["100", "25", "rise"], ["200", "50", ""], ["300", "70", "top"]];
    for separator in [",", ";", "\t"] {
        for gap in ["", "NaN", "#N/A", "#DIV/0!", "#WERT!", "Err:502"] {
            // Each bit takes out one of the eight numbers. One row is always left whole.
            for gaps in (0..256_u32).filter(|gaps| (0..4).any(|row| gaps >> (2 * row) & 3 == 0)) {
                let cell = |row: usize, column: usize, gap: &'static str| {
                    let is_gap = column < 2 && gaps >> (2 * row + column) & 1 == 1;
                    if is_gap { gap } else { clean[row][column] }
                };
                let line = |row| [0, 1, 2].map(|column| cell(row, column, gap)).join(separator);
                let text = ["t (ms)", "x (cm)", "note"].join(separator)
                    + "\n"
                    + &[0, 1, 2, 3].map(line).join("\n");
                let table = Table::read(text.clone().into())
                    .unwrap_or_else(|error| panic!("{text}\n{error:?}"));
                for (column, name) in ["t", "x"].into_iter().enumerate() {
                    let wanted = (0..4).filter_map(|row| cell(row, column, "").parse::<f64>().ok());
                    let found = &table.columns[column];
                    assert!(
                        found.name == name && found.values.iter().flatten().copied().eq(wanted),
                        "{text}"
                    );
                }
                assert_eq!(table.note.is_some(), gaps > 0 && gap.len() > 3, "{text}");
            }
        }
    }
}

#[test]
fn one_run_may_be_longer_than_another() {
    assert_eq!(
        columns(
            "t (s) #1,x (m) #1,t (s) #2,x (m) #2\n0.0,0.1,0.0,0.2\n0.1,0.2,0.1,0.3\n,,0.2,0.5\n"
        ),
        ["t #1 [s] 0 0.1 _", "x #1 [m] 0.1 0.2 _", "t #2 [s] 0 0.1 0.2", "x #2 [m] 0.2 0.3 0.5"]
    );
}

#[test]
fn zero_reads_the_same_with_either_decimal_mark() {
    assert_eq!(columns("t;x\n0.000;3,10E-02\n0,1;0,12\n"), ["t [] 0 0.1", "x [] 0.031 0.12"]);
    assert_eq!(columns("t;x\n0,0;1.5\n0.1;-0,00E0\n"), ["t [] 0 0.1", "x [] 1.5 -0"]);
    assert_eq!(columns("t;x\n0,000;1,250\n1;2,500\n"), ["t [] 0 1", "x [] 1.25 2.5"]);
}

#[test]
fn a_spreadsheets_errors_are_counted_in_a_note() {
    let note = Table::read("t,v\n\n0,#DIV/0!\n1,2.5\n2,#N/A\n3,4\n".into()).unwrap().note.unwrap();
    assert!(note.contains("2, the first of them `#DIV/0!` in line 3"), "{note}");
}

#[test]
fn the_limits_count_rows_and_columns_but_not_blanks() {
    let rows = |count: usize| format!("t,x\n{}", "1,2\n\n".repeat(count));
    assert_eq!(Table::read(rows(100_000).into()).unwrap().columns[0].values.len(), 100_000);
    refuses(rows(100_001), None, "beyond the limit");
    let wide = |count: usize| format!("{}{}\n", "1.5,".repeat(count), ",".repeat(16_000)).repeat(2);
    assert_eq!(Table::read(wide(200).into()).unwrap().columns.len(), 200);
    refuses(wide(201), None, "beyond the limit");
    refuses(wide(1000), None, "beyond the limit");
    refuses("t,x\r\n\r\r\n\n0,1\r\n1,2\r\n2,oops\r\n3,4", Some(7), "`oops`");
}

#[test]
fn a_quoted_cell_may_go_on_over_lines() {
    let clean = columns("time (ms),x (cm)\n0,\n100,2\n200,3\n");
    assert_eq!(columns("\"time\n(ms)\",\"x\n(cm)\"\r\n0,\r\n100,2\r\n200,3\r\n"), clean);
    assert_eq!(columns("time (ms),x (cm),note\n0,,\"start\n\nof run\"\n100,2,\n200,3,\n"), clean);
    refuses("t,x,note\n0,1,\"a\nb\"\n1,oops,\n2,3,\n", Some(4), "`oops`");
}

#[test]
fn a_row_of_means_is_never_a_point() {
    let clean = columns("trial,L,T\nA,0.5,1.42\nB,0.5,1.40\n");
    for footer in ["Mean,,1.41", "Mean,0.5,1.41\nSD,0,0.01", "平均,0.5,1.41"] {
        assert_eq!(columns(&format!("trial,L,T\nA,0.5,1.42\nB,0.5,1.40\n{footer}\n")), clean);
    }
    refuses("n,T,L\n1,1.4,0.5\n2,1.4,0.6\n3,1.5,0.7\n,1.4,0.6\n", Some(5), "means");
    assert_eq!(columns("v,t\n,0\n25,33\n50,67\n,100\n")[1], "t [] 0 33 67 100");
    refuses(format!("1,2\n2,3\n{}", "a\n".repeat(10_001)), None, "beyond the limit");
}

#[test]
fn two_tracks_from_tracker_keep_their_names_and_their_own_times() {
    let shared = "#multi:\n,mass A,,mass B,\nt,x,y,x,y\n0,1,2,3,4\n0.5,5,6,,\n1,7,8,9,10\n";
    let apart = "mass A\t\t\tmass B\t\t\nt\tx\ty\tt\tx\ty\n0\t1\t2\t0\t3\t4\n0.5\t5\t6\t1\t9\t10\n1\t7\t8\t\t\t\n";
    for written in [shared, apart] {
        let table = Table::read(written.into()).unwrap();
        let tracks = table.tracks(&table.suggestion(["s", "m"]), ["s", "m"]);
        assert_eq!([&*tracks[0].name, &*tracks[1].name], ["mass A: x", "mass B: x"]);
        assert_eq!(tracks[1].points, [dvec2(0.0, 3.0), dvec2(1.0, 9.0)]);
    }
}

#[test]
fn error_bars_and_frequencies_are_converted_as_their_values_are() {
    for (written, unit) in [
        ("fill,f (kHz),error\n0.5,0.002,0.0001\n1,0.004,0.0002", "Hz"),
        ("fill;f/Hz;Δf (mHz)\n0,5;2;100\n1;4;200", "Hz"),
        ("装水量,衰减率 (s^-1),误差 (%)\n0.5,2,5\n1,4,5", "1/s"),
    ] {
        let table = Table::read(written.into()).unwrap();
        let track = table.tracks(&table.suggestion(["", unit]), ["", unit]).remove(0);
        assert!(
            track.points == [dvec2(0.5, 2.0), dvec2(1.0, 4.0)]
                && (track.errors[1] - 0.2).abs() < 1e-12,
            "{track:?}"
        );
    }
}

#[test]
fn error_bars_are_never_taken_for_the_values() {
    refuses("fill,f,error\n0.2,1.5 Hz,0.1\n0.3,1.7 Hz,0.1", Some(2), "put the unit in the header");
    let table = Table::read(b"error,x,x error,y\n0.1,1,0.1,2.5\n0.1,2,0.1,3.5".to_vec()).unwrap();
    assert_eq!(table.suggestion(["?"; 2]), super::Choice { x: 1, y: vec![3], error: None });
}
