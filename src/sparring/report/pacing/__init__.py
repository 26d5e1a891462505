"""What paced rounds show: `chart` is one round for the dashboard."""
