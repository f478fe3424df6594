//! `sweeplint tensile`.

use std::path::PathBuf;

use super::{Output, Status};
use crate::engine::{self, Options};
use crate::failure::Result;
use crate::lint::{CONFIG_FILE, Outcome};
use crate::report::Frame;
use crate::snapshot::{File, Workspace};
use crate::tensile::Tables;
use crate::tensile::convert::client::{self, Override};
use crate::tensile::convert::{Conversion, Stop, extract};

/// Convert Tensile's configs and logic files
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sweeplint tensile client-config tune.yaml -o ClientParameters.ini
  sweeplint tensile extract -i gfx942_Cijk_Ailk_Bljk_HHS.yaml -d 0,3 -o retune.yaml")]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,

    /// Use this configuration, not the repository's .sweeplint.yaml
    #[arg(long, global = true, value_name = "FILE", display_order = 99)]
    config: Option<PathBuf>,
}

#[derive(clap::Subcommand)]
enum Command {
    ClientConfig(ClientConfig),
    Extract(Extract),
}

/// Write the .ini file of Tensile's client from benchmark configs
#[derive(clap::Args)]
#[command(infer_long_args = true, args_override_self = true, args = inert_flags())]
#[command(
    after_help = "The other flags of TensileClientConfig, such as --cxx-compiler, are accepted and change nothing."
)]
struct ClientConfig {
    /// Configs that together give the globals, the problem type and the sizes
    #[arg(value_name = "CONFIG", required = true)]
    configs: Vec<PathBuf>,

    /// The file to write
    #[arg(short, long, value_name = "FILE")]
    output_config: PathBuf,

    /// Keep the sizes of all configs, where they differ
    #[arg(long)]
    merge_sizes: bool,

    /// The device to run on
    #[arg(short, long, value_name = "N", allow_negative_numbers = true)]
    device: Option<i64>,

    /// The format of the library that the client loads
    #[arg(long, value_name = "FORMAT", value_parser = ["yaml", "msgpack"])]
    library_format: Option<String>,

    /// Override globals; a value is a Python literal, or else text
    #[arg(long, value_name = "KEY=VALUE", num_args = 1..)]
    global_parameters: Vec<Override>,
}

/// Write configs that tune solutions of a logic file again
#[derive(clap::Args)]
#[command(infer_long_args = true, args_override_self = true)]
struct Extract {
    /// The logic file
    #[arg(short, long, value_name = "LOGIC")]
    input: PathBuf,

    /// Positions of solutions, from 0, such as 0,3,4
    #[arg(short = 'd', long, allow_hyphen_values = true, value_parser = positions)]
    indices: Positions,

    /// The file to write; with several indices, each is added before the extension
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    /// Leave out the matrix instruction
    #[arg(short, long = "skipMI")]
    skip_instruction: bool,
}

#[derive(Clone)]
struct Positions(Vec<i64>);

fn positions(text: &str) -> std::result::Result<Positions, &'static str> {
    let positions =
        text.split(',').map(|position| position.trim().parse().or(Err("write integers with commas between them")));
    positions.collect::<std::result::Result<_, _>>().map(Positions)
}

/// The flags that upstream takes, and that have no bearing on the file.
fn inert_flags() -> Vec<clap::Arg> {
    let flag = |name: &'static str| clap::Arg::new(name).long(name).hide(true);
    let with_values = [
        "runtime-language",
        "code-object-version",
        "arch",
        "cxx-compiler",
        "c-compiler",
        "assembler",
        "offload-bundler",
        "client-build-path",
        "client-lock",
        "prebuilt-client",
        "asm-cache",
    ];
    let switches = [flag("verbose").short('v'), flag("debug"), flag("short-names"), flag("no-merge-files")];
    let switches = switches.map(|switch| switch.action(clap::ArgAction::SetTrue));
    with_values.map(flag).into_iter().chain([flag("platform").short('p')]).chain(switches).collect()
}

impl Arguments {
    pub fn run(self, output: &Output) -> Result<Status> {
        let (tables, mut warnings) = (self.tables()?, Vec::new());
        let written = match &self.command {
            Command::ClientConfig(arguments) => arguments.convert(&tables, &mut warnings),
            Command::Extract(arguments) => arguments.convert(&tables, &mut warnings),
        };
        for warning in warnings.iter().collect::<indexmap::IndexSet<_>>() {
            Output::say(&format!("warning: {warning}"));
        }
        match written {
            Ok(paths) => {
                for path in paths {
                    Output::say(&format!("Wrote {}", path.display()));
                }
                Ok(Status::Passed)
            }
            Err(Stop::Failed(failure)) => Err(failure),
            Err(Stop::Refused(finding)) => {
                let notes = vec!["Nothing was written.".to_owned()];
                Ok(output.refuse(Outcome { findings: vec![*finding], notes, ..Outcome::default() }, &Frame::here()))
            }
        }
    }

    /// The tables that the configuration of the current directory asks for.
    fn tables(&self) -> Result<Tables> {
        let workspace = Workspace::holding(&[PathBuf::from(".")], CONFIG_FILE)?.swap_remove(0).0;
        let config = engine::configuration(&workspace, &Options { config: self.config.clone(), ..Options::default() })?;
        Tables::configured(&config, |path| Ok(File::if_there(&workspace.top().join(path))))
    }
}

impl ClientConfig {
    fn convert(&self, tables: &Tables, warnings: &mut Vec<String>) -> Conversion<Vec<PathBuf>> {
        let flags =
            [("Device", self.device.map(|device| device.to_string())), ("LibraryFormat", self.library_format.clone())];
        let flags =
            flags.into_iter().filter_map(|(name, value)| Some(Override { name: name.to_owned(), value: value? }));
        let overrides: Vec<Override> = flags.chain(self.global_parameters.iter().cloned()).collect();
        let (inputs, output) = (&self.configs, &self.output_config);
        client::run(
            &client::Request { inputs, output, merges_sizes: self.merge_sizes, overrides: &overrides },
            tables,
            warnings,
        )?;
        Ok(vec![output.clone()])
    }
}

impl Extract {
    fn convert(&self, tables: &Tables, warnings: &mut Vec<String>) -> Conversion<Vec<PathBuf>> {
        let (input, positions, output) = (&self.input, &self.indices.0, &self.output);
        extract::run(
            &extract::Request { input, positions, output, skips_instruction: self.skip_instruction },
            tables,
            warnings,
        )
    }
}
