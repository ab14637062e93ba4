//! Accepting connections, within bounds.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;

use super::App;
use super::addresses::Peer;
use crate::Options;

/// Streams are not counted: a seat has at most one.
const MAX_CONNECTIONS: usize = 2048;
/// Loopback and trusted proxies are exempt, since a reverse proxy brings everyone from there.
const MAX_CONNECTIONS_PER_PEER: usize = 128;
const MAX_HEAD_BYTES: usize = 16 << 10;
/// Accepting fails while the process is out of file descriptors.
const ACCEPT_RETRY: Duration = Duration::from_millis(50);

/// Returns once the app is stopped and its connections are closed.
pub(crate) async fn serve(listener: TcpListener, app: Arc<App>) {
    let router = super::router(app.clone());
    let mut connections = JoinSet::new();
    let mut peers = HashMap::new();
    loop {
        tokio::select! {
            biased;
            () = app.stop.cancelled() => break,
            Some(ended) = connections.join_next_with_id() => {
                peers.remove(&ended.map_or_else(|error| error.id(), |(id, ())| id));
            }
            accepted = listener.accept() => match accepted {
                Ok((socket, address)) => {
                    let (address, peer) = (address.ip(), Peer::of(address.ip()));
                    let is_exempt = address.to_canonical().is_loopback() || app.options.trusts(address);
                    let is_over_peer_limit = !is_exempt
                        && peers.values().filter(|other| **other == peer.0).count() >= MAX_CONNECTIONS_PER_PEER;
                    if peers.len() < MAX_CONNECTIONS && !is_over_peer_limit {
                        let serving = serve_connection(socket, address, router.clone(), app.options.clone());
                        peers.insert(connections.spawn(serving).id(), peer.0);
                    }
                }
                Err(error) => {
                    tracing::warn!(%error, "cannot accept a connection");
                    tokio::time::sleep(ACCEPT_RETRY).await;
                }
            },
        }
    }
    connections.shutdown().await;
    app.reader.close().await;
}

async fn serve_connection(socket: TcpStream, address: IpAddr, router: Router, options: Arc<Options>) {
    if let Err(error) = socket.set_nodelay(true) {
        tracing::debug!(%error, "a connection's small writes may be delayed");
    }
    let (router, timeout) = (TowerToHyperService::new(router), options.request_timeout);
    let service = service_fn(move |mut request: hyper::Request<_>| {
        let peer = options.sender(address, request.headers());
        request.extensions_mut().insert(peer);
        router.call(request)
    });
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(timeout).max_buf_size(MAX_HEAD_BYTES);
    if let Err(error) = http.serve_connection(TokioIo::new(socket), service).with_upgrades().await {
        tracing::debug!(%error, "a connection ended badly");
    }
}
