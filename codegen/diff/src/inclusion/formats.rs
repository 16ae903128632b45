//! Strings of each format.

/// Examples of a format that the server checks. It ignores hyphens in the name.
pub fn of_format(format: Option<&str>) -> &'static [&'static str] {
    match format.unwrap_or_default().replace('-', "").as_str() {
        "bsonobjectid" => &["0123456789abcdef01234567"],
        "byte" => &["YQ==", "YWJj"],
        "cidr" => &["192.0.2.0/24", "2001:db8::/32"],
        "creditcard" => &["4111111111111111"],
        "date" => &["2024-01-01", "1999-12-31"],
        "datetime" => &["2024-01-01T00:00:00Z", "1999-12-31T23:59:59.5+01:00"],
        "duration" => &["1s", "90m", "0s"],
        "email" => &["a@example.com", "b@example.com"],
        "hexcolor" => &["#ff0000", "fff"],
        "hostname" => &["example.com", "A"],
        "ipv4" => &["192.0.2.1", "192.0.2.2"],
        "ipv6" => &["2001:db8::1", "::1"],
        "isbn" => &["0306406152", "9780306406157"],
        "isbn10" => &["0306406152"],
        "isbn13" => &["9780306406157"],
        "mac" => &["00:00:5e:00:53:01", "00-00-5e-00-53-02"],
        "rgbcolor" => &["rgb(1,2,3)"],
        "ssn" => &["000-12-3456"],
        "uri" => &["https://example.com", "/a"],
        "uuid" => &["00000000-0000-1000-8000-000000000000", "00000000-0000-4000-8000-000000000000"],
        "uuid3" => &["00000000-0000-3000-8000-000000000000"],
        "uuid4" => &["00000000-0000-4000-8000-000000000000"],
        "uuid5" => &["00000000-0000-5000-8000-000000000000"],
        _ => &[],
    }
}
