//! `splitcheck.toml`, as people really save it.

use super::Folder;

#[test]
fn one_configuration_in_many_spellings() {
    let plain = "[subjects.logs]\nsubject = \"reference\"\nfile = [\"a.txt\"]\nsplit-size = [2]\n[subjects.logs.define]\n\"textinputformat.record.delimiter\" = \"|\"\n";
    let spellings = [
        plain.into(),
        plain.replace('\n', "\r\n"),
        format!("\u{feff}{plain}"),
        plain.replace("[\"a.txt\"]", "'a.txt'").replace("[2]", "\"2\""),
        plain
            .replace("\"textinputformat.record.delimiter\"", "textinputformat.record.delimiter")
            .replace(".define", ".D"),
    ];
    for spelling in spellings {
        let folder = Folder::new();
        folder.write("project/splitcheck.toml", &spelling);
        folder.write("project/a.txt", "a|b|c");
        folder.run("check --config project/splitcheck.toml --report r.json").is(0, &["logs"]);
        let row = &folder.json("r.json")["results"][0];
        assert!(row["records"] == 3 && row["reads"] == 3, "{spelling}: {row}");
    }
}

#[test]
fn mistakes_name_their_line() {
    let folder = Folder::new();
    folder.write("splitcheck.toml", "");
    folder.run("check").is(2, &["splitcheck.toml names no subject"]);
    for (text, cause) in [
        ("[subjects.a]\nsubject = 'reference'\ncorpos = 'text'\n", "corpos"),
        ("\n\nsnapshot = 'x'\n", "snapshot"),
        ("[subjects.a]\n\nsplit-size = 'big'\n", "not a size"),
        ("[subjects.a]\n\nsweep = 'all'\n", "every-range"),
    ] {
        folder.write("splitcheck.toml", text);
        folder.run("check").is(2, &["splitcheck.toml", "line 3", cause]);
    }
}
