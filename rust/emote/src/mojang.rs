//! Skins by Minecraft username, from Mojang's public services.

use std::path::PathBuf;
use std::time::Duration;

use base64::Engine;
use serde_json::Value;
use understudy_figure::Skin;
use ureq::Agent;

use crate::MojangProblem::{self, DefaultSkin, Garbled, NoSuchPlayer};
use crate::disk::decode_picture;
use crate::{Error, read_skin, save_png};

/// Mojang limits requests by the minute, and players seldom change their skin.
const KEPT_FOR: Duration = Duration::from_secs(24 * 60 * 60);
const TIME_LIMIT: Duration = Duration::from_secs(8);
/// Seconds: the longest pause that is waited out when Mojang asks for one, and what it is taken to ask if it does not say.
const LONGEST_PAUSE: u64 = 10;
const USUAL_PAUSE: u64 = 60;
const LARGEST_REPLY: u64 = 1 << 20;

pub(crate) struct Mojang {
    agent: Agent,
    /// Addresses, to which a name, an id and a texture's hash are added.
    names: String,
    profiles: String,
    textures: String,
    cache: Option<PathBuf>,
}

impl Mojang {
    pub(crate) fn real() -> Self {
        Self {
            agent: Agent::config_builder().timeout_global(Some(TIME_LIMIT)).build().into(),
            names: "https://api.minecraftservices.com/minecraft/profile/lookup/name/".into(),
            profiles: "https://sessionserver.mojang.com/session/minecraft/profile/".into(),
            textures: "https://textures.minecraft.net/texture/".into(),
            cache: dirs::cache_dir().map(|folder| folder.join("understudy/skins")),
        }
    }

    fn cache_file(&self, name: &str) -> Option<PathBuf> {
        // Windows reserves some plain names, such as `aux`.
        Some(self.cache.as_ref()?.join(format!("player-{}.png", name.to_lowercase())))
    }

    /// The cached skin, unless it is due to be fetched again.
    pub(crate) fn fresh_copy(&self, name: &str) -> Option<Skin> {
        let file = self.cache_file(name)?;
        let age = file.metadata().ok()?.modified().ok()?.elapsed().ok()?;
        read_skin(&file).ok().filter(|_| age < KEPT_FOR)
    }

    /// An old copy serves while Mojang is out of order.
    pub(crate) fn skin_of(&self, name: &str) -> Result<Skin, Error> {
        if let Some(skin) = self.fresh_copy(name) {
            return Ok(skin);
        }
        let (file, failed) = (self.cache_file(name), |problem| Error::Player { name: name.into(), problem });
        match self.fetch(name) {
            Ok(skin) => {
                // A cache that cannot be written only costs another request.
                file.inspect(|file| _ = save_png(skin.image(), file));
                Ok(skin)
            }
            Err(problem @ (NoSuchPlayer | DefaultSkin)) => Err(failed(problem)),
            Err(problem) => file.and_then(|file| read_skin(&file).ok()).ok_or_else(|| failed(problem)),
        }
    }

    fn fetch(&self, name: &str) -> Result<Skin, MojangProblem> {
        let json = |bytes: &[u8]| serde_json::from_slice::<Value>(bytes).map_err(|_| Garbled);

        let player = json(&self.get(&self.names, name)?.ok_or(NoSuchPlayer)?)?;
        let id = player["id"].as_str().ok_or(Garbled)?;
        let profile = json(&self.get(&self.profiles, id)?.ok_or(NoSuchPlayer)?)?;
        let mut properties = profile["properties"].as_array().into_iter().flatten();
        let encoded = properties.find(|property| property["name"] == "textures").and_then(|it| it["value"].as_str());
        let decoded = base64::prelude::BASE64_STANDARD.decode(encoded.ok_or(DefaultSkin)?);
        let textures = json(&decoded.map_err(|_| Garbled)?)?;
        let entry = &textures["textures"]["SKIN"];
        // The profile's own address is plain HTTP, and only its hash is followed.
        let hash = entry["url"].as_str().and_then(|url| url.rsplit('/').next()).ok_or(DefaultSkin)?;
        let png = self.get(&self.textures, hash)?.ok_or(Garbled)?;
        let skin = decode_picture(&png).ok().and_then(|image| Skin::from_image(image).ok()).ok_or(Garbled)?;
        Ok(skin.with_slim_arms(entry["metadata"]["model"] == "slim"))
    }

    /// None if there is nothing under that `key`.
    fn get(&self, address: &str, key: &str) -> Result<Option<Vec<u8>>, MojangProblem> {
        if !key.bytes().all(|letter| letter.is_ascii_alphanumeric() || b"_-".contains(&letter)) {
            return Err(Garbled);
        }
        let address = format!("{address}{key}");
        self.ask(&address).or_else(|problem| match problem {
            MojangProblem::TooManyRequests { seconds: seconds @ ..=LONGEST_PAUSE } => {
                std::thread::sleep(Duration::from_secs(seconds));
                self.ask(&address)
            }
            problem => Err(problem),
        })
    }

    fn ask(&self, address: &str) -> Result<Option<Vec<u8>>, MojangProblem> {
        let unreachable = |error: ureq::Error| MojangProblem::Unreachable(error.into());
        let mut reply =
            self.agent.get(address).config().http_status_as_error(false).build().call().map_err(unreachable)?;
        let pause = reply.headers().get("retry-after").and_then(|value| value.to_str().ok()?.trim().parse().ok());
        match reply.status().as_u16() {
            200..300 => {
                let bytes = reply.body_mut().with_config().limit(LARGEST_REPLY).read_to_vec().map_err(unreachable)?;
                Ok(Some(bytes).filter(|bytes| !bytes.is_empty()))
            }
            404 => Ok(None),
            429 => Err(MojangProblem::TooManyRequests { seconds: pause.unwrap_or(USUAL_PAUSE) }),
            code => Err(MojangProblem::Status(code)),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::{Arc, Mutex};
    use std::time::SystemTime;

    use serde_json::json;
    use tiny_http::{Header, Response, Server};

    use super::*;

    fn answer(path: &str) -> (u16, Vec<u8>) {
        let profile = |textures: Value| {
            let value = base64::prelude::BASE64_STANDARD.encode(json!({"textures": textures}).to_string());
            json!({"properties": [{"name": "textures", "value": value}]}).to_string()
        };
        let text = match path {
            "/names/Slim" | "/names/Patient" => json!({"id": "a1"}).to_string(),
            "/names/Plain" => json!({"id": "b2"}).to_string(),
            "/names/Busy" => return (429, Vec::new()),
            "/names/Gone" => return (204, Vec::new()),
            "/names/Portal" => "<html>".into(),
            "/profiles/a1" => {
                profile(json!({"SKIN": {"url": "http://127.0.0.1/texture/c3", "metadata": {"model": "slim"}}}))
            }
            "/profiles/b2" => profile(json!({})),
            "/textures/c3" => return (200, crate::encode_png(Skin::builtin().image())),
            _ => return (404, Vec::new()),
        };
        (200, text.into())
    }

    fn client(address: impl std::fmt::Display, cache: &tempfile::TempDir) -> Mojang {
        let [names, profiles, textures] = ["names", "profiles", "textures"].map(|it| format!("http://{address}/{it}/"));
        let agent = Agent::config_builder().proxy(None).timeout_global(Some(TIME_LIMIT)).build().into();
        Mojang { agent, names, profiles, textures, cache: Some(cache.path().into()) }
    }

    /// A stand-in for the services on loopback, and the paths that it has been asked for.
    fn mock(cache: &tempfile::TempDir) -> (Mojang, Arc<Mutex<Vec<String>>>) {
        let (server, asked) = (Server::http("127.0.0.1:0").unwrap(), Arc::new(Mutex::new(Vec::new())));
        let (mojang, log) = (client(server.server_addr(), cache), asked.clone());
        std::thread::spawn(move || {
            for request in server.incoming_requests() {
                log.lock().unwrap().push(request.url().to_owned());
                let is_too_soon = *log.lock().unwrap() == ["/names/Patient"];
                let (status, body) = if is_too_soon { (429, Vec::new()) } else { answer(request.url()) };
                let pause = Header::from_bytes("Retry-After", if is_too_soon { "0" } else { "90" }).unwrap();
                request.respond(Response::from_data(body).with_status_code(status).with_header(pause)).unwrap();
            }
        });
        (mojang, asked)
    }

    /// A server of ours that hangs up on every caller.
    fn unreachable(cache: &tempfile::TempDir) -> Mojang {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        let mojang = client(listener.local_addr().unwrap(), cache);
        std::thread::spawn(move || listener.incoming().for_each(drop));
        mojang
    }

    #[test]
    fn a_skin_is_fetched_once_a_day_and_outlasts_the_network() {
        let cache = tempfile::tempdir().unwrap();
        let (mojang, asked) = mock(&cache);
        assert_eq!(mojang.fresh_copy("Slim"), None);
        let skin = mojang.skin_of("Slim").unwrap();
        assert!(skin.is_slim());
        assert_eq!(mojang.skin_of("slim").unwrap(), skin);
        assert_eq!(*asked.lock().unwrap(), ["/names/Slim", "/profiles/a1", "/textures/c3"]);

        let file = std::fs::File::options().write(true).open(cache.path().join("player-slim.png")).unwrap();
        file.set_modified(SystemTime::now() - 2 * KEPT_FOR).unwrap();
        drop(file);
        assert_eq!(unreachable(&cache).skin_of("Slim").unwrap(), skin);
        mojang.skin_of("Slim").unwrap();
        assert_eq!(asked.lock().unwrap().len(), 6);
    }

    #[test]
    fn a_short_pause_is_waited_out_and_a_long_one_falls_back_on_the_old_copy() {
        let cache = tempfile::tempdir().unwrap();
        let (mojang, asked) = mock(&cache);
        let skin = mojang.skin_of("Patient").unwrap();
        let old = cache.path().join("player-busy.png");
        save_png(skin.image(), &old).unwrap();
        std::fs::File::options().write(true).open(old).unwrap().set_modified(SystemTime::now() - 2 * KEPT_FOR).unwrap();
        assert_eq!(mojang.skin_of("Busy").unwrap(), skin);
        assert_eq!(
            *asked.lock().unwrap(),
            ["/names/Patient", "/names/Patient", "/profiles/a1", "/textures/c3", "/names/Busy"]
        );
    }

    #[test]
    fn each_failure_says_why() {
        let cache = tempfile::tempdir().unwrap();
        let (mojang, asked) = mock(&cache);
        for (choice, cause) in [
            ("Nobody", "no such Minecraft player"),
            ("Gone", "no such Minecraft player"),
            ("Plain", "default skins"),
            ("Busy", "in 90 seconds"),
            ("Portal", "makes no sense"),
            ("../a?b", "makes no sense"),
        ] {
            let error = mojang.skin_of(choice).unwrap_err().to_string();
            assert!(error.starts_with(choice) && error.contains(cause), "{error}");
        }
        assert!(!asked.lock().unwrap().concat().contains('?'), "only a name goes into an address");
        assert!(unreachable(&cache).skin_of("Slim").unwrap_err().to_string().contains("cannot be reached"));
    }
}
