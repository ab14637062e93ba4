//! A relay between an Owner and its server, which misbehaves on demand.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread;

/// What befalls the connections that are open. Later ones work.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    Drop,
    /// Nothing more passes, and nothing is closed.
    Stall,
    /// Half-open: the Owner's bytes arrive, and the server's vanish.
    LoseReplies,
}

struct Link {
    ends: [TcpStream; 2],
    fault: OnceLock<Fault>,
}

pub struct Relay {
    pub url: String,
    links: Arc<Mutex<Vec<Arc<Link>>>>,
}

impl Relay {
    pub fn to(server_url: &str) -> Self {
        let (listener, server) =
            (TcpListener::bind("127.0.0.1:0").unwrap(), server_url.replace("http://", ""));
        let relay = Self { url: format!("http://{}", listener.local_addr().unwrap()), links: Arc::default() };
        let links = relay.links.clone();
        thread::spawn(move || {
            for (owner, server) in
                listener.incoming().flatten().map(|owner| (owner, TcpStream::connect(&server)))
            {
                let Ok(server) = server else { continue };
                let link = Arc::new(Link { ends: [owner, server], fault: OnceLock::new() });
                links.lock().unwrap().push(link.clone());
                for (link, from) in [(link.clone(), 0), (link, 1)] {
                    thread::spawn(move || link.carry(from));
                }
            }
        });
        relay
    }

    pub fn inflict(&self, fault: Fault) {
        for link in self.links.lock().unwrap().iter() {
            if link.fault.set(fault).is_ok() && fault == Fault::Drop {
                link.close();
            }
        }
    }
}

impl Link {
    fn carry(&self, from: usize) {
        let mut buffer = [0; 16 << 10];
        while let Ok(length @ 1..) = (&self.ends[from]).read(&mut buffer) {
            let passes = self.fault.get().is_none_or(|&fault| fault == Fault::LoseReplies && from == 0);
            if passes && (&self.ends[1 - from]).write_all(&buffer[..length]).is_err() {
                break;
            }
        }
        if self.fault.get().is_none() {
            self.close();
        }
    }

    fn close(&self) {
        // It fails only for an end that is closed already.
        self.ends.iter().for_each(|end| drop(end.shutdown(Shutdown::Both)));
    }
}
