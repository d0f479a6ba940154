//! A compiled adapter serves only the jars and the JDK that it was compiled for.

use super::setup::{take_log, with_own_tools, write, write_script};

#[test]
fn the_adapter_is_compiled_again_when_a_path_leads_to_other_jars_or_another_jdk() {
    let mut folder = with_own_tools();
    let home = folder.path("").display().to_string();
    folder.export("JAVA_HOME", &home);
    folder.export("SPARK_HOME", &home);
    // As with a version manager's shims, a file says which JDK these stand for.
    let javac = r#"case $1 in *version) cat javac-version ;; *) echo javac >> "$LOG" ;; esac"#;
    write_script(&folder, "bin/javac", javac);
    write_script(&folder, "bin/java", "case $1 in *version) cat java-version ;; *) exit 1 ;; esac");
    write_script(&folder, "bin/jar", r#"touch "$2""#);
    folder.write("javac-version", "21");
    folder.write("java-version", "21");
    let compiles = || {
        folder.check("spark", "--corpus text/lf");
        take_log(&folder).len()
    };
    for (file, text) in [
        ("jars/spark-3.jar", "3"),
        ("jars/spark-3.jar", "3, patched"),
        ("jars/more.jar", ""),
        ("javac-version", "17"),
        ("java-version", "17"),
    ] {
        write(&folder, file, text);
        assert_eq!([compiles(), compiles()], [1, 0], "{file}: {text}");
    }
}
