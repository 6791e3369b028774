//! Where an application keeps its content. Each is read directly, never through the application.

use super::install::output;
use anyhow::Result;
use runner::{Supervised, locate};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub trait Store {
    /// All its content as lines of text, without what merely reading changes.
    fn dump(&self) -> Result<String>;

    /// Keeps a copy of everything, for [`Self::restore`].
    fn save(&self) -> Result<()>;

    fn restore(&self) -> Result<()>;
}

pub struct Sqlite {
    pub file: PathBuf,
    /// SQL that takes out of a copy what merely reading changes.
    pub leave_out: &'static str,
}

impl Sqlite {
    fn run(&self, database: &Path, commands: &[&str]) -> Result<String> {
        let mut sqlite = Command::new("sqlite3");
        sqlite.args(["-bail", "-cmd", ".timeout 20000"]).arg(database).args(commands);
        output(&mut sqlite)
    }

    fn copy(&self) -> String {
        format!("'{}.saved'", self.file.display())
    }
}

impl Store for Sqlite {
    fn dump(&self) -> Result<String> {
        // Without the counters of row numbers, which also count rows that are left out.
        self.run(
            Path::new(":memory:"),
            &[&format!(".restore '{}'", self.file.display()), self.leave_out, ".dump --nosys"],
        )
    }

    fn save(&self) -> Result<()> {
        self.run(&self.file, &[&format!(".backup {}", self.copy())]).map(drop)
    }

    fn restore(&self) -> Result<()> {
        self.run(&self.file, &[&format!(".restore {}", self.copy())]).map(drop)
    }
}

/// One database, on a server that listens only at a socket in a private folder.
pub struct MariaDb {
    socket: PathBuf,
    name: &'static str,
    /// Tables, each with the condition for its rows that merely reading changes.
    leave_out: &'static [(&'static str, &'static str)],
    _process: Supervised,
}

impl MariaDb {
    /// The socket is `mariadb/socket` in `data`.
    pub async fn start(
        data: &Path,
        name: &'static str,
        leave_out: &'static [(&'static str, &'static str)],
    ) -> Result<Self> {
        let (dir, socket) = (data.join("mariadb"), data.join("mariadb/socket"));
        output(Command::new("mkdir").args(["-m", "700"]).arg(&dir))?;
        let mut server = Command::new(locate::on_path("mariadbd").unwrap_or_else(|| "/usr/sbin/mariadbd".into()));
        server.args(["--no-defaults", "--skip-networking", "--skip-grant-tables", "--innodb-log-file-size=8M"]);
        server.args(["--innodb-flush-log-at-trx-commit=0", "--datadir"]).arg(dir).arg("--socket").arg(&socket);
        let mut process = Supervised::spawn(server.args(locate::is_root().then_some("--user=root")))?;
        process.ready(async |_| query(&socket, "SELECT 1").ok()).await?;
        query(&socket, &format!("CREATE DATABASE {name}; CREATE DATABASE saved"))?;
        Ok(Self { socket, name, leave_out, _process: process })
    }

    fn for_each_table(&self, sql: impl Fn(&str) -> String) -> Result<String> {
        let tables = query(&self.socket, &format!("SHOW TABLES FROM {}", self.name))?;
        let statements: String = tables.lines().map(sql).collect();
        query(&self.socket, &format!("USE {}; SET sql_mode = ''; {statements}", self.name))
    }
}

fn query(socket: &Path, sql: &str) -> Result<String> {
    let mut client = Command::new("mariadb");
    output(client.args(["--no-defaults", "--batch", "--skip-column-names", "--socket"]).arg(socket).args(["-e", sql]))
}

impl Store for MariaDb {
    fn dump(&self) -> Result<String> {
        self.for_each_table(|table| {
            let left_out = self.leave_out.iter().filter(|(name, _)| *name == table);
            let conditions: String = left_out.map(|(_, condition)| format!(" AND NOT ({condition})")).collect();
            format!("SELECT '{table}', {table}.* FROM {table} WHERE TRUE{conditions} ORDER BY 2, 3;")
        })
    }

    fn save(&self) -> Result<()> {
        self.for_each_table(|table| {
            format!("CREATE OR REPLACE TABLE saved.{table} ENGINE=MyISAM SELECT * FROM {table};")
        })
        .map(drop)
    }

    fn restore(&self) -> Result<()> {
        self.for_each_table(|table| format!("DELETE FROM {table}; INSERT INTO {table} SELECT * FROM saved.{table};"))
            .map(drop)
    }
}

/// The file to which an application adds a line for each mail, instead of sending it.
pub struct SentMail(PathBuf);

impl SentMail {
    pub fn in_folder(data: &Path) -> Result<Self> {
        let this = Self(data.join("mail"));
        this.restore().map(|()| this)
    }
}

impl Store for SentMail {
    fn dump(&self) -> Result<String> {
        Ok(fs::read_to_string(&self.0)?)
    }

    fn save(&self) -> Result<()> {
        Ok(())
    }

    fn restore(&self) -> Result<()> {
        Ok(fs::write(&self.0, "")?)
    }
}
