//! A client that knows only the published guide, and none of ccl's types.

use futures_util::{SinkExt, StreamExt};
use reqwest::multipart::Form;
use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::{WebSocketStream, client_async};

use super::arena::{until, with_timeout};

#[derive(Clone)]
pub struct Raw {
    pub http: reqwest::Client,
    pub base: String,
    pub key: String,
}

pub struct RawStream(pub WebSocketStream<TcpStream>);

impl Raw {
    pub fn stranger(base: &str) -> Self {
        let http = ccl_client::http_client(&base.parse().unwrap(), ccl_client::Redirects::Refuse).unwrap();
        Self { http, base: base.to_owned(), key: "arena_wrong".into() }
    }

    pub async fn register(base: &str, name: &'static str) -> Self {
        let raw = Self::stranger(base);
        let form = Form::new().text("name", name).text("persona_id", "12");
        let (_, reply) = send(raw.request(Method::POST, "/agents/register").multipart(form)).await;
        Self { key: reply["data"]["api_key"].as_str().unwrap().to_owned(), ..raw }
    }

    /// Queues, and gives a client for the game server that the lobby names.
    pub async fn enter_match(&self) -> Self {
        assert_eq!(self.post("/queue/join", json!({ "game_type": "clawclaw" })).await["success"], true);
        let status = async || self.get("/queue/status?game_type=clawclaw").await["data"].take();
        until(async || status().await["status"] == "allocated").await;
        let server = status().await["game_server"].take();
        Self {
            base: format!("http://{}:{}", server["address"].as_str().unwrap(), server["port"]),
            ..self.clone()
        }
    }

    pub fn request(&self, method: Method, route: &str) -> RequestBuilder {
        self.http.request(method, format!("{}/api/v1{route}", self.base)).bearer_auth(&self.key)
    }

    pub async fn get(&self, route: &str) -> Value {
        send(self.request(Method::GET, route)).await.1
    }

    pub async fn post(&self, route: &str, body: Value) -> Value {
        send(self.request(Method::POST, route).json(&body)).await.1
    }

    pub async fn connect(&self) -> TcpStream {
        TcpStream::connect(self.base.trim_start_matches("http://")).await.unwrap()
    }

    pub async fn stream(&self) -> RawStream {
        self.stream_over(self.connect().await).await
    }

    pub async fn stream_over(&self, socket: TcpStream) -> RawStream {
        let url = format!("{}/api/v1/game/stream?api_key={}", self.base.replace("http", "ws"), self.key);
        RawStream(client_async(url, socket).await.unwrap().0)
    }
}

pub async fn send(request: RequestBuilder) -> (u16, Value) {
    let response = request.send().await.unwrap();
    (response.status().as_u16(), response.json().await.unwrap())
}

impl RawStream {
    pub async fn say(&mut self, text: impl ToString) {
        self.0.send(Message::text(text.to_string())).await.unwrap();
    }

    /// None once the stream has closed. Text that is not JSON comes as a string.
    pub async fn next(&mut self) -> Option<Value> {
        let Message::Text(text) = with_timeout(self.0.next()).await?.ok()? else { return None };
        Some(serde_json::from_str(&text).unwrap_or(text.as_str().into()))
    }

    pub async fn next_of(&mut self, kind: &str) -> Value {
        loop {
            let message = self.next().await.expect("the stream closed");
            if message["type"] == kind || message == kind {
                return message;
            }
        }
    }

    pub async fn read_until_closed(&mut self) {
        with_timeout(async { while self.next().await.is_some() {} }).await;
    }
}
