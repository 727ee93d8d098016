use std::net::Ipv4Addr;
use std::process::ExitCode;

use clap::Parser;
use reprise_shop::{DEMO_EMAIL, DEMO_PASSWORD};
use tokio::net::TcpListener;

/// Serves Reprise's demo shop on this machine only.
#[derive(Parser)]
#[command(name = "reprise-shop", version)]
struct Arguments {
    /// The port on 127.0.0.1; 0 picks a free one
    #[arg(long, default_value_t = 8000)]
    port: u16,
}

#[tokio::main]
async fn main() -> ExitCode {
    let Arguments { port } = Arguments::parse();
    match serve(port).await {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: cannot serve on 127.0.0.1:{port}: {error}");
            ExitCode::FAILURE
        }
    }
}

async fn serve(port: u16) -> std::io::Result<()> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await?;
    println!("The shop is open at http://{}", listener.local_addr()?);
    println!("Sign in as {DEMO_EMAIL} with the password {DEMO_PASSWORD}");
    axum::serve(listener, reprise_shop::app()).await
}
