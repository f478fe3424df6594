//! A finished process, and assertions on it.

use std::process::Command;

use serde_json::Value;

#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Self { code: output.status.code(), stdout, stderr }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that either stream holds `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "no {text:?} in {}{}",
            self.stdout,
            self.stderr
        );
        self
    }

    /// Asserts that the JSON report has findings of exactly these rules, in this order.
    #[track_caller]
    pub fn finds(self, rules: &[&str]) -> Self {
        assert_eq!(self.each("rule"), rules, "{}{}", self.stdout, self.stderr);
        assert_ne!(self.code, Some(2), "{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn passes(self) -> Self {
        self.finds(&[]).exits(0)
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {}{}", self.stdout, self.stderr))
    }

    #[track_caller]
    pub fn findings(&self) -> Vec<Value> {
        self.json()["findings"].as_array().unwrap().clone()
    }

    #[track_caller]
    pub fn first(&self) -> Value {
        self.findings().remove(0)
    }

    /// One field of every finding.
    #[track_caller]
    pub fn each(&self, field: &str) -> Vec<String> {
        self.findings().iter().map(|finding| finding[field].as_str().unwrap_or("null").to_owned()).collect()
    }

    #[track_caller]
    pub fn count(&self, name: &str) -> u64 {
        self.json()["summary"][name].as_u64().unwrap()
    }
}
