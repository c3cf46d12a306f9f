"""Pictures of people who are nobody, making known face actions, to train the face reader on."""
