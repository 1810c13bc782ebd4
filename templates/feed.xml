<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <title>{{ site.title }}</title>
  <id>{{ base or "urn:findings:" ~ (first[0].study if first else "empty") }}</id>
  <updated>{{ releases[0][0].time if releases else "1970-01-01T00:00:00Z" }}</updated>
  <link rel="self" href="{{ base }}feed.xml"/>
  <link href="{{ base }}index.html"/>
  {% for author in site.authors or [site.title] %}
  <author><name>{{ author }}</name></author>
  {% endfor %}
  {% for release, card in releases %}
  <entry>
    <id>urn:sha256:{{ release.entry }}</id>
    <title>{{ card.number }}{% if release.correction %}, {{ "retracted in part" if release.retracts else "retracted" if release.correction.startswith("retraction") else "corrected" }}{% endif %}: {{ card.title }}</title>
    <updated>{{ release.time }}</updated>
    <link href="{{ base }}{{ card.number }}/{% if release.correction %}v{{ release.version }}/{% endif %}index.html"/>
    <summary>{{ release.correction or card.summary or card.title }}</summary>
  </entry>
  {% endfor %}
</feed>
