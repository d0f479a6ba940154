//! Verdicts that depend on the calls, the contexts and the file system of a real job.

use super::{check_class, project};
use crate::support::folder::Folder;

#[test]
#[ignore = "needs a JDK and Maven"]
fn faults_that_a_real_job_meets_are_found_and_confirmed_by_one() {
    let project = project();
    for (class, anomaly) in
        [("Progress", "error"), ("OldProgress", "error"), ("PerBlock", "lost"), ("PerLocation", "lost")]
    {
        let ran = check_class(&project, &format!("Tasks.{class}"));
        ran.finds(anomaly);
        assert!(ran.says(&format!("Confirmed by a real job, in which the anomaly is {anomaly}.")), "{}", ran.said);
    }
}

#[test]
#[ignore = "needs a JDK and Maven"]
fn classes_that_need_what_a_real_job_gives_pass() {
    let project = project();
    for class in ["Tasks.Contexts", "Tasks.Copied", "Tasks.AsksBlockSize", "Tasks.OldConfigured", "Needs.HdfsStreams"] {
        check_class(&project, class).exits(0).counts(&[("checked", 1)]);
    }
}

#[test]
#[ignore = "needs a JDK and Maven"]
fn a_fault_of_a_stock_class_is_confirmed_by_a_real_job() {
    let ran = Folder::new().check("hadoop:3.5.0", "--corpus delimited/repeated-prefix");
    assert!(ran.finds("altered")["notes"].to_string().contains("Confirmed by a real job"), "{}", ran.said);
}

#[test]
#[ignore = "needs a JDK and Maven"]
fn a_stock_class_may_not_refuse_compressed_records() {
    Folder::new().check("hadoop:3.3.4", "--corpus fixed/compressed").finds("error");
}

#[test]
#[ignore = "needs a JDK and Maven"]
fn a_finding_stands_where_a_job_may_not_run() {
    let flags = "--classpath classes --input-format acme.Tasks.PerBlock --file lines.txt";
    let notify = "-D mapreduce.job.end-notification.url=file:///ended";
    let ran = project().check("hadoop:3.5.0", &format!("{flags} {notify}"));
    ran.finds("lost");
    assert!(ran.says("A real job could not check this") && !ran.says("Confirmed"), "{}", ran.said);
}
