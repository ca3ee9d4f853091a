//! Input past a limit is refused at once, with the limit named.

use records::{Games, ReadError};

const RECORD: &str = r#"{"format":1,"id":"a","variant":"classic","players":{"1":"ada","2":"bob"},"starter":1,"moves":[],"winner":1,"reason":"timeout","room":"main","position":null}"#;

fn errors(file: &[u8]) -> Vec<ReadError> {
    Games::in_upload(file).map_or_else(|error| vec![error], |games| games.filter_map(Result::err).collect())
}

#[test]
fn each_name_in_a_record_has_a_greatest_length() {
    let with = |field: &str, text: &str| match field {
        "league" => RECORD.replace("\"room\"", &format!("\"league\":\"{text}\",\"room\"")),
        "version" => RECORD.replace("\"room\"", &format!(r#""versions":{{"1":"1","2":"{text}"}},"room""#)),
        "run" => {
            RECORD.replace("\"room\"", &format!(r#""schedule":{{"run":"{text}","pair":0,"leg":0}},"room""#))
        }
        "id" => RECORD.replace("\"a\"", &format!("\"{text}\"")),
        "room" => RECORD.replace("main", text),
        _ => RECORD.replace("bob", text),
    };
    for field in ["id", "player's name", "room", "league", "version", "run"] {
        assert!(errors(with(field, &"n".repeat(1024)).as_bytes()).is_empty(), "{field}");
        let refusal = errors(with(field, &"n".repeat(1025)).as_bytes())[0].to_string();
        assert_eq!(refusal, format!("line 1: its {field} is over 1024 bytes long"));
    }
}

#[test]
fn a_refusal_never_repeats_a_long_value() {
    let long = "X".repeat(100_000);
    for (from, to) in [("classic", long.clone()), ("timeout", long.clone()), ("null", format!("\"{long}\""))]
    {
        let refusal = errors(RECORD.replace(from, &to).as_bytes())[0].to_string();
        assert!(refusal.len() < 500, "{from}: {}", refusal.len());
    }
}

#[test]
fn a_file_that_goes_on_without_a_game_is_given_up() {
    let padded_list = format!("[]{}", " ".repeat(1 << 20));
    for (filler, says) in [
        ("\0", "over 16 MB"),
        ("y", "over 16 MB"),
        (&padded_list, "over 16 MB"),
        ("y\n", "1000 lines in a row"),
        ("{}\n", "1000 lines in a row"),
    ] {
        let file = format!("{RECORD}\n{}", filler.repeat((17 << 20) / filler.len() + 1));
        let errors = errors(file.as_bytes());
        let last = errors.last().unwrap();
        assert!(errors.len() <= 1001 && last.is_fatal() && last.to_string().contains(says), "{last}");
    }
}

#[test]
fn an_uploaded_log_has_a_smaller_limit() {
    let log = "# variant: classic\n".to_owned() + &"# game\nX:1,1\n".repeat(100_000);
    assert!(errors(log.as_bytes())[0].to_string().contains("up to 1 MB"));
}
