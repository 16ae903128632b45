//! The values that CEL reads from formatted strings. What each format accepts is among the server's cases.

use super::*;

#[test]
fn hyphens_in_the_name_of_a_format_do_not_count() {
    assert!(is_known("datetime") && is_known("date-time") && is_known("uuid-4"));
    assert!(!is_known("int32") && !is_known("UUID") && !is_known(""));
}

#[test]
fn kubernetes_names_are_checked_apart() {
    assert!(accepts("k8s-short-name", "a.b") && !accepts_name("k8s-short-name", "a.b"));
    assert!(accepts_name("k8s-long-name", "a.b") && !accepts_name("k8s-long-name", "a..b"));
}

#[test]
fn durations_are_read_in_go_and_in_words() {
    assert_eq!(parse_go_duration("-1h30.5m"), Some(-5_430_000_000_000));
    assert_eq!(parse_go_duration("-9223372036854775808ns"), Some(i64::MIN));
    assert_eq!(parse_go_duration("9223372036854775808ns"), None);
    assert_eq!(parse_go_duration("1d"), None);
    assert_eq!(parse_duration("1 Day, 2 hours and 3 apples"), Some(26 * 3_600_000_000_000));
    assert_eq!(parse_duration("-1.5d"), Some(5 * 86_400_000_000_000));
    assert_eq!(parse_duration("3 apples"), None);
}

#[test]
fn times_keep_their_offset() {
    let moment = Moment { seconds: 86_400 - 5400, nanoseconds: 250_000_000, offset: 5400 };
    assert_eq!(parse_rfc3339("1970-01-02T0:00:00,25+01:30"), Some(moment));
    assert_eq!(parse_rfc3339("1970-01-01T00:00:01"), None);
    assert_eq!(parse_date_time("1970-01-01T00:00:01").map(|moment| moment.seconds), Some(1));
    assert_eq!(parse_date_time("1970-01-01t00:00:01z"), None);
    assert_eq!(parse_date("0000-01-01").map(|moment| moment.seconds), Some(-62_167_219_200));
}

#[test]
fn bytes_are_decoded_with_the_url_alphabet() {
    assert_eq!(parse_bytes("aGl="), Some(b"hi".to_vec()));
    assert_eq!(parse_bytes("__8="), Some(vec![255, 255]));
    assert_eq!(parse_bytes("//8="), None);
}

#[test]
fn every_format_judges_mutated_strings_without_a_panic() {
    let seeds = "2024-02-29T23:59:59.5+01:00|2024-02-29|1h30.5m|A (b) <\"c\"@[::1]>|g: =?x?q?=41?= <a@b>;|aGk=|\
        http://u:p@[fe80::1%25e]:80/a%20?q|::ffff:01.2.3.4|10.0.0.0/8|00:00:5e:00:53:01|é-x.example.com|0-321-75104-3|\
        978-0321751041|4111 1111 1111 1111|123-45-6789|#fff|rgb(1, 2, 255)|507f1f77bcf86cd799439011|::1|name|\
        a3bb189e-8bf9-3888-9912-ace4e6543002|a3bb189e-8bf9-4888-9912-ace4e6543002|a3bb189e-8bf9-5888-9912-ace4e6543002";
    let alphabet: Vec<_> = seeds.chars().chain(['\0', '\n', '\\', 'µ', '😀']).collect();
    let mut rng = fastrand::Rng::with_seed(1);
    let mut texts = Vec::new();
    for seed in seeds.split('|') {
        for edits in (0..4).cycle().take(200) {
            let mut chars: Vec<_> = seed.chars().collect();
            for _ in 0..edits {
                let start = rng.usize(..=chars.len());
                let end = chars.len().min(start + rng.usize(..3));
                chars.splice(start..end, vec![alphabet[rng.usize(..alphabet.len())]; [0, 1, 1, 25][rng.usize(..4)]]);
            }
            texts.push(String::from_iter(chars));
        }
    }
    for name in names() {
        let accepted = texts.iter().filter(|text| accepts(name, text)).count();
        assert!(accepted > 0 && (accepted < texts.len() || name == "password"), "{name} accepts {accepted}");
    }
    for text in &texts {
        assert!(parse_rfc3339(text).is_none_or(|moment| parse_date_time(text) == Some(moment)), "{text}");
        assert!(parse_bytes(text).is_none_or(|bytes| bytes.len() <= text.len()), "{text}");
    }
}
