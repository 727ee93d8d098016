//! Serves an application from this process on a free loopback port.

use std::net::{Ipv4Addr, SocketAddr};

use anyhow::{Context, Result};
use axum::Router;
use axum::serve::ListenerExt;
use tokio::net::{TcpListener, TcpSocket};
use tokio::task::JoinHandle;

/// Dropping it closes the port.
pub struct Server {
    address: SocketAddr,
    task: JoinHandle<std::io::Result<()>>,
}

impl Server {
    pub async fn start(app: Router) -> Result<Self> {
        let listener = bind().await?;
        let address = listener.local_addr()?;
        // Nagle's algorithm could hold a reply back, and the delay would be timed as the tools' own.
        let listener = listener.tap_io(|stream| {
            if let Err(error) = stream.set_nodelay(true) {
                eprintln!("warning: cannot set TCP_NODELAY: {error}");
            }
        });
        let task = tokio::spawn(axum::serve(listener, app).into_future());
        Ok(Self { address, task })
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    /// Stops listening. The socket holds the port, so that connections are refused and reach no other program.
    pub async fn refuse(&mut self) -> Result<TcpSocket> {
        self.task.abort();
        // The listener is closed only once its task has ended.
        let _ = (&mut self.task).await;
        let socket = TcpSocket::new_v4()?;
        socket.set_reuseaddr(true)?;
        socket.bind(self.address).with_context(|| format!("cannot hold {}", self.address))?;
        Ok(socket)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.task.abort();
    }
}

/// An address for another process to listen on.
pub async fn free_address() -> Result<SocketAddr> {
    Ok(bind().await?.local_addr()?)
}

async fn bind() -> Result<TcpListener> {
    TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.context("cannot listen on 127.0.0.1")
}
