"""The library behind the plugins and the npuops command. It is private and never imports Ansible."""
