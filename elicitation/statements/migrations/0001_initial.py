import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    """Takes over two tables that elicitation's first migration made."""

    dependencies = [
        ('elicitation', '0009_move_statements'),
    ]

    operations = [
        migrations.SeparateDatabaseAndState(state_operations=[
            migrations.CreateModel(
                name='StatementList',
                fields=[
                    ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                    ('title', models.CharField(max_length=200)),
                    ('question', models.CharField(max_length=300)),
                    ('low', models.PositiveSmallIntegerField(default=1)),
                    ('high', models.PositiveSmallIntegerField(default=9)),
                    ('low_label', models.CharField(max_length=60)),
                    ('high_label', models.CharField(max_length=60)),
                    ('is_asked', models.BooleanField(default=True)),
                    ('version', models.PositiveIntegerField(default=1)),
                    ('study', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='statement_lists', to='elicitation.study')),
                ],
                options={
                    'db_table': 'elicitation_statementlist',
                    'ordering': ['pk'],
                },
            ),
            migrations.CreateModel(
                name='Statement',
                fields=[
                    ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                    ('text', models.TextField()),
                    ('note', models.TextField(blank=True)),
                    ('position', models.PositiveIntegerField(null=True)),
                    ('statement_list', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='statements', to='statements.statementlist')),
                ],
                options={
                    'db_table': 'elicitation_statement',
                    'ordering': ['statement_list_id', 'position'],
                },
            ),
        ]),
    ]
