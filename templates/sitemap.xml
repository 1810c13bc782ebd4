<?xml version="1.0" encoding="utf-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
  {% for page in ["", "glossary.html", "ledger/"] %}
  <url><loc>{{ base }}{{ page }}</loc></url>
  {% endfor %}
  {% for card in cards %}
  <url><loc>{{ base }}{{ card.number }}/</loc><lastmod>{{ card.releases[-1].time[:10] }}</lastmod></url>
  {% endfor %}
</urlset>
