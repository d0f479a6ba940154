//! The `xml` corpus and users' XML files, through the binary.

use crate::support::folder::{Folder, check};

const TAGS: &str = "-D xmlinput.start=<book> -D xmlinput.end=</book>";

#[test]
fn a_users_file_is_described_in_elements() {
    let document = "<shelf><book id='1'>secret</book><book>secret<book/></book><!-- </book> --><book/></shelf>";
    let folder = Folder::with("books.xml", document);
    assert!(folder.run(&["inspect", "books.xml"], TAGS).exits(0).says("layout 3 elements"));
    folder.check("reference", &format!("--file books.xml {TAGS}")).exits(0);
    let ran = folder.check("known-bug:SPARK-XML-450", &format!("--file books.xml {TAGS}"));
    ran.finds("lost");
    assert!(ran.says("1 element"), "{}", ran.said);
}

#[test]
fn cases_that_need_context_go_only_to_a_reader_that_claims_them() {
    let flags = "--corpus xml/minified --corpus xml/same-name --corpus xml/quoted-tags";
    let not_taken = |more: &str| check("known-bug:SPARK-XML-450", &format!("{flags} {more}")).inputs("not-taken");
    assert_eq!([not_taken(""), not_taken("--declare handles=[quoted-tags]")], [3, 1]);
    check("reference", flags).exits(0).counts(&[("checked", 4)]);
}

#[test]
#[ignore = "needs a JDK and Maven, to fetch spark-xml"]
fn the_faults_of_three_spark_xml_releases_are_found() {
    for (release, scala, anomaly) in
        [("2.10:0.3.3", "2.10.7", "duplicated"), ("2.11:0.5.0", "2.11.12", "lost"), ("2.11:0.9.0", "2.11.12", "lost")]
    {
        // These releases leave it to Spark to supply Scala's library.
        let packages = format!("com.databricks:spark-xml_{release},org.scala-lang:scala-library:{scala}");
        let class = "com.databricks.spark.xml.XmlInputFormat";
        let ran = check("hadoop:3.5.0", &format!("--corpus xml/minified --packages {packages} --input-format {class}"));
        ran.finds(anomaly);
        ran.shows_what_it_names();
    }
}
