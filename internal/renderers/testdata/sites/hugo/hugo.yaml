markup:
  goldmark:
    renderer: {unsafe: true}
    parser:
      attribute: {block: true}
    extensions:
      passthrough:
        enable: true
        delimiters:
          block: [['\[', '\]'], ['$$', '$$']]
          inline: [['\(', '\)']]
