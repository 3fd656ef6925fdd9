use std::process::ExitCode;

// Parsing on several threads makes many small allocations, which the system's allocator is slow at.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    tfsettle::run(std::env::args_os())
}
