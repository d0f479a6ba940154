//! `check --spark-master`: hands a run's shards to a Spark cluster, and merges what comes back.
//! Spark schedules and retries; `cluster.py` is the job.

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::Args;
use splitcheck::driver::{self, write_atomically};
use splitcheck::oracles::{Finding, Results, Shard};
use splitcheck::reports::json;
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::process::Command;

/// Where a task leaves its results, in the folder that it runs in.
pub const TASK_REPORT: &str = "splitcheck-shard.json";
const JOB: &str = include_str!("cluster.py");
const NO_SPARK: &str = "put Spark's bin folder on PATH or set SPARK_HOME; `pip install pyspark` brings a whole Spark";

#[derive(Args, Debug)]
pub struct Cluster {
    /// Run the shards on this Spark cluster, through spark-submit, and merge them
    #[arg(long, value_name = "URL", conflicts_with_all = ["shard", "pin"], help_heading = "The run")]
    spark_master: Option<String>,
    /// How many shards Spark is given
    #[arg(long, value_name = "N", default_value_t = 8, requires = "spark_master", help_heading = "The run")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..))]
    shards: u16,
    /// A task gets the user's own arguments and this, which makes it run its shard itself.
    #[arg(long, hide = true, value_parser = crate::values::shard)]
    pub spark_task: Option<Shard>,
}

impl Cluster {
    /// The merged results, or `None` if this process is to do the work. Each task is sent the
    /// configuration file and the snapshots.
    pub fn run(&self, config: &Path, snapshots: &Path) -> Result<Option<Results>> {
        let (Some(master), None) = (&self.spark_master, self.spark_task) else { return Ok(None) };
        let scratch = driver::temporary_folder().context("cannot make a folder")?;
        pack(scratch.path(), config, snapshots)?;
        self.submit(master, scratch.path())?;
        let shards =
            (1..=self.shards).map(|index| Returned::read(scratch.path(), index)).collect::<Result<Vec<_>>>()?;
        let named = shards.iter().zip(1..).map(|(shard, index)| (format!("shard {index}"), shard.results.clone()));
        let whole = driver::merge(named.collect())?;
        bring_back(&whole, &shards, snapshots)?;
        Ok(Some(whole))
    }

    fn submit(&self, master: &str, folder: &Path) -> Result<()> {
        let bin =
            std::env::var_os("SPARK_HOME").filter(|home| !home.is_empty()).map(|home| Path::new(&home).join("bin"));
        let mut submit = Command::new(bin.unwrap_or_default().join("spark-submit"));
        submit.args(["--master", master, "--deploy-mode", "client", "--conf", "spark.ui.enabled=false"]);
        if master.starts_with("local") {
            submit.env("SPARK_LOCAL_IP", "127.0.0.1").env("SPARK_LOCAL_DIRS", folder);
        }
        submit.arg(folder.join("job.py")).arg(folder).arg(self.shards.to_string()).args(std::env::args_os().skip(2));
        splitcheck_engines::run_tool(&mut submit, NO_SPARK)?.map(drop).map_err(|output| {
            let last_words = || {
                output.lines().rfind(|line| line.starts_with(|c: char| !c.is_whitespace())).unwrap_or_default().into()
            };
            anyhow!(
                "the Spark job failed: {}",
                fs::read_to_string(folder.join("error")).unwrap_or_else(|_| last_words())
            )
        })
    }
}

/// Leaves the pending snapshots that one whole run would have left.
fn bring_back(whole: &Results, shards: &[Returned], snapshots: &Path) -> Result<()> {
    for path in driver::pending_in(snapshots)? {
        if shards.iter().any(|shard| !shard.folder.join(&path).exists()) {
            fs::remove_file(&path).with_context(|| path.display().to_string())?;
        }
    }
    for shard in shards {
        let leads = |own: &&Finding| {
            whole.findings.iter().any(|finding| own.snapshot == finding.snapshot && own.witness == finding.witness)
        };
        let leading: Vec<_> = shard.results.findings.iter().filter(leads).flat_map(|own| &own.snapshot).collect();
        for made in driver::pending_in(&shard.folder.join(snapshots))? {
            let path = snapshots.join(made.file_name().unwrap_or_default());
            let sent = fs::read(shard.folder.join("../../in").join(&path)).ok();
            let text = fs::read(&made).context("a snapshot did not come back")?;
            if (driver::is_pin(&path) && sent.as_ref() != Some(&text))
                || leading.iter().any(|own| Path::new(own) == path)
            {
                write_atomically(&path, &text)?;
            }
        }
    }
    Ok(())
}

/// Lays out what `cluster.py` expects. Files keep their relative paths, so that arguments still hold.
fn pack(folder: &Path, config: &Path, snapshots: &Path) -> Result<()> {
    for path in [config, snapshots] {
        let is_inside = path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
        ensure!(is_inside, "with --spark-master, give {} as a path under the current folder", path.display());
    }
    let sent = [driver::accepted_in(snapshots)?, driver::pending_in(snapshots)?].concat();
    for path in sent.into_iter().chain(config.exists().then(|| config.into())) {
        write_atomically(
            &folder.join("in").join(&path),
            &fs::read(&path).with_context(|| path.display().to_string())?,
        )?;
    }
    fs::copy(std::env::current_exe()?, folder.join("splitcheck")).context("cannot copy this program for Spark")?;
    Ok(write_atomically(&folder.join("job.py"), JOB.as_bytes())?)
}

/// What one task made.
struct Returned {
    folder: PathBuf,
    results: Results,
}

impl Returned {
    fn read(scratch: &Path, index: u16) -> Result<Self> {
        let folder = scratch.join("out").join(index.to_string());
        let Ok(report) = fs::read_to_string(folder.join(TASK_REPORT)) else {
            let said = fs::read_to_string(folder.join("stderr")).context("the Spark job returned nothing")?;
            bail!(
                "shard {index} could not be checked on the cluster: {}",
                said.trim_start_matches("splitcheck: ").trim()
            );
        };
        Ok(Self { folder, results: json::read(&report).map_err(|cause| anyhow!("shard {index}: {cause}"))? })
    }
}
