//! A TCP relay that misbehaves on demand.

use std::net::SocketAddr;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::tcp::{OwnedReadHalf, OwnedWriteHalf};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;

/// A fault of the connections that are open. Later connections work.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    Drop,
    /// Nothing more is read, and nothing is closed.
    Stall,
    /// The client's bytes arrive, and the server's vanish.
    LoseReplies,
    /// The server's bytes arrive, and the client's vanish.
    LoseRequests,
}

pub struct Relay {
    pub url: String,
    faults: watch::Sender<Fault>,
    target: watch::Sender<SocketAddr>,
}

impl Relay {
    pub async fn to(server: SocketAddr) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let (faults, target) = (watch::Sender::new(Fault::Drop), watch::Sender::new(server));
        let relay = Self { url, faults: faults.clone(), target: target.clone() };
        tokio::spawn(async move {
            while let Ok((client, _)) = listener.accept().await {
                let address = *target.borrow();
                let Ok(server) = TcpStream::connect(address).await else { continue };
                [&client, &server].iter().for_each(|socket| socket.set_nodelay(true).unwrap());
                let ((from_client, to_client), (from_server, to_server)) =
                    (client.into_split(), server.into_split());
                tokio::spawn(pump(from_client, to_server, faults.subscribe(), Fault::LoseRequests));
                tokio::spawn(pump(from_server, to_client, faults.subscribe(), Fault::LoseReplies));
            }
        });
        relay
    }

    pub fn inject(&self, fault: Fault) {
        self.faults.send_replace(fault);
    }

    pub fn redirect(&self, server: SocketAddr) {
        self.target.send_replace(server);
    }
}

async fn pump(
    mut from: OwnedReadHalf,
    mut to: OwnedWriteHalf,
    mut faults: watch::Receiver<Fault>,
    loss: Fault,
) {
    let mut buffer = vec![0; 16 << 10];
    let mut is_losing = false;
    loop {
        tokio::select! {
            biased;
            fault = next(&mut faults) => match fault {
                Fault::Drop => return,
                Fault::Stall => std::future::pending().await,
                fault => is_losing |= fault == loss,
            },
            read = from.read(&mut buffer) => match read {
                Ok(0) | Err(_) if is_losing => std::future::pending().await,
                Ok(0) | Err(_) => return,
                Ok(length) if !is_losing && to.write_all(&buffer[..length]).await.is_err() => return,
                Ok(_) => {}
            },
        }
    }
}

/// A relay that is gone drops its connections.
async fn next(faults: &mut watch::Receiver<Fault>) -> Fault {
    faults.changed().await.map_or(Fault::Drop, |()| *faults.borrow())
}
