"""The lessons as static pages and slides, with live explorers and no network."""
