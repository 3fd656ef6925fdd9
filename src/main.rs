use std::process::ExitCode;

fn main() -> ExitCode {
    tfsettle::run(std::env::args_os())
}
