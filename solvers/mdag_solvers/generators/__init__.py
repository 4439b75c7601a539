"""Makes training problems."""
