- id: piighost
  name: piighost
  description: Refuse a commit that holds personal data or secrets.
  entry: piighost locate --check
  language: golang
  types: [text]
  require_serial: true

- id: piighost-system
  name: piighost
  description: The same, with the piighost that is already installed.
  entry: piighost locate --check
  language: system
  types: [text]
  require_serial: true
