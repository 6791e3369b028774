"""Whisper behind OpenAI's transcription API, on loopback. Arguments: the port, the model, its cache, and ffmpeg."""

import email
import json
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy
from transformers import WhisperForConditionalGeneration, WhisperProcessor

RATE = 16_000
port, name, cache, ffmpeg = sys.argv[1:]
processor = WhisperProcessor.from_pretrained(name, cache_dir=cache)
model = WhisperForConditionalGeneration.from_pretrained(name, cache_dir=cache)


def transcribe(file):
    """Hears the first 30 seconds."""
    decode = [ffmpeg, "-v", "error", "-i", "-", "-ac", "1", "-ar", str(RATE), "-f", "f32le", "-"]
    samples = numpy.frombuffer(subprocess.run(decode, input=file, stdout=subprocess.PIPE, check=True).stdout, "<f4")
    features = processor(samples, sampling_rate=RATE, return_tensors="pt").input_features
    return processor.batch_decode(model.generate(features, language="en"), skip_special_tokens=True)[0]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.answer({"data": [{"id": name}]})

    def do_POST(self):
        if self.path != "/v1/audio/transcriptions":
            return self.send_error(404)
        head = f"Content-Type: {self.headers['Content-Type']}\r\n\r\n".encode()
        form = email.message_from_bytes(head + self.rfile.read(int(self.headers["Content-Length"])))
        fields = {part.get_param("name", header="content-disposition"): part for part in form.get_payload()}
        self.answer({"text": transcribe(fields["file"].get_payload(decode=True))})

    def answer(self, value):
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(value).encode())


HTTPServer(("127.0.0.1", int(port)), Handler).serve_forever()
