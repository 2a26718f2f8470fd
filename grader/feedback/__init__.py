"""The pages and sheets written for students and assistants."""
